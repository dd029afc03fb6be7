"""The right values of invoices: reading them, comparing with them, and finding them on the page."""
