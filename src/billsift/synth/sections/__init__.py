"""The parts of a generated page, from its heading to its footer."""
