"""Tournaments: their settings, entries, formats, schedules and standings."""
