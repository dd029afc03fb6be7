"""The checks of an invoice and its reasons for review, whether it came from a page, from XML or from an edit."""
