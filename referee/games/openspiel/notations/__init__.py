"""How OpenSpiel's games are written for engines."""

NOTATIONS: dict[str, str] = {}
"""The `Notation` class of each game that has engines, as `module:Class`."""
