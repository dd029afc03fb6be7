"""From pages of words to invoices."""
