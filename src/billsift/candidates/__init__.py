"""The spans of a page that can be a value, and how they lie on their page and in their invoice."""
