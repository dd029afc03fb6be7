"""Dividing a file's pages into invoices."""
