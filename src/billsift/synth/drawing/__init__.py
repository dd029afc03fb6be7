"""Putting a generated document on paper."""
