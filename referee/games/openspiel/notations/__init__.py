"""How OpenSpiel's games are written for engines."""

NOTATIONS: dict[str, str] = {
    "chess": f"{__name__}.chess:ChessNotation",
    "go": f"{__name__}.go:GoNotation",
    "shogi": f"{__name__}.shogi:ShogiNotation",
}
"""The `Notation` class of each game that has engines, as `module:Class`."""
