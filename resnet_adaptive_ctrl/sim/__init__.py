"""A simulated aircraft that behaves like PX4."""
