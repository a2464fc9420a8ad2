"""Stratégie's rules. They do no I/O, and read no clock."""
