"""Words from pixels."""
