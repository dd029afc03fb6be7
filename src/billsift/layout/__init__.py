"""Words into groups, and which group stands next to which."""
