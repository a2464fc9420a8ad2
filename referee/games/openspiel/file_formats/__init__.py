"""The files that OpenSpiel's games are kept in elsewhere."""

FILE_FORMATS: dict[str, tuple[str, ...]] = {}
"""The `FileFormat` classes of each game that has some, as `module:Class`."""
