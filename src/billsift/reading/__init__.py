"""From the bytes of a file to pages of words."""
