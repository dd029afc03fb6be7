"""The experiments of the paper, on any labelled invoices."""
