"""What approved invoices teach, and how that is applied on top of a model's scores."""
