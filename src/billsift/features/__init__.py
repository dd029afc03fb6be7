"""Candidates, and the named features that describe each of them."""
