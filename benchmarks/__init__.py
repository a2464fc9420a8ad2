"""Measures the referee beside what it is held to. Run it with `make bench`."""
