"""Training, adapting and calibrating the networks."""
