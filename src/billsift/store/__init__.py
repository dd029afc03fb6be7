"""The review data folder: originals, what was read from them, and what people decided."""
