"""Which vendor an invoice is from, and what follows: its id in the user's list, and duplicates."""
