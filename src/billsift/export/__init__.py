"""Results as tables and files, and what is worked out across a batch."""
