"""The files that OpenSpiel's games are kept in elsewhere."""

FILE_FORMATS: dict[str, tuple[str, ...]] = {
    "chess": (f"{__name__}.epd:Epd", f"{__name__}.pgn:Pgn"),
    "go": (f"{__name__}.sgf:Sgf",),
}
"""The `FileFormat` classes of each game that has some, as `module:Class`."""
