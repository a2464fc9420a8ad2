"""Stratégie's built-in opponents."""
