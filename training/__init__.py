"""Trains the value networks of Épervier's `expert` by self-play. `make weights` runs it."""
