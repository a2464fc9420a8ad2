"""Épervier's built-in opponents."""
