"""E-invoices in XML. Nothing is imported here, so that recognising a file does not load the parser."""
