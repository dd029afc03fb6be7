"""The named features that describe each candidate."""
