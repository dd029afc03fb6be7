"""From the scores of candidates to one value for each field."""
