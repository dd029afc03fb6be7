"""Read invoices from vendors never seen before."""
