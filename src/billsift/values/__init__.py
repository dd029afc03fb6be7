"""Parsers for printed values, and the evidence that settles their ambiguous readings."""
