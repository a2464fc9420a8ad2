"""Tournaments: the file, the schedule, the workers, the store and the standings."""
