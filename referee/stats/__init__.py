"""Ratings, intervals and sequential tests: pure functions of numbers."""
