"""Learning from labelled values, and measuring the result."""
