"""What a generated document says: its parties, rows, sums and spellings."""
