"""Draws the boards of the rules pages from the rules themselves: `python docs/pictures/draw.py`."""

from pathlib import Path

from referee.games.epervier.rules.options import Options as EpervierOptions
from referee.games.strategie.rules.board import BRIDGE, COLUMNS, RIVER, square_at
from referee.games.strategie.rules.options import Options

SIZE = 24
LAND = "#efe8d6"
ZONES = {0: LAND, 1: "#cfe3f2", 2: "#f7dcc6", 3: "#cfe9d9", 4: "#e8d5ec"}


def draw(game, name, columns, rows, look):
    """`look` gives a square's colour and text."""

    def text(column, row, words):
        return f'<text x="{(column + 1.5) * SIZE:g}" y="{(rows - row + 0.7) * SIZE:g}">{words}</text>'

    width, height = (columns + 1) * SIZE + 4, (rows + 1) * SIZE
    parts = [f'<rect width="{width}" height="{height}" fill="#fff"/>']
    parts += [text(column, 0, COLUMNS[column]) for column in range(columns)]
    for row in range(1, rows + 1):
        parts.append(text(-1, row, row))
        for column in range(columns):
            colour, words = look(column, row)
            place = f'x="{(column + 1) * SIZE}" y="{(rows - row) * SIZE}" width="{SIZE}" height="{SIZE}"'
            parts.append(
                f'<rect {place} fill="{colour}" stroke="#fff"/>' + (text(column, row, words) if words else "")
            )
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle" fill="#333"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}" {style}>'
    (Path(__file__).parents[2] / f"referee/games/{game}/pages/{name}.svg").write_text(
        f"{head}{''.join(parts)}</svg>\n"
    )


def epervier(column, row):
    if row == 1:
        return next(
            (ZONES[n], pair) for n, pair in enumerate(EpervierOptions().colours, 1) if COLUMNS[column] in pair
        )
    return ("#c9d8b6", "H" * (column == 3)) if row == 13 else (LAND, "")


def strategie(mode):
    board = Options.read({"mode": mode}).board

    def look(column, row):
        terrain, zone, _ = board.cells[square_at(column, row)]
        return (
            ("#6fb1dc", "~")
            if terrain == RIVER
            else ("#c7a470", zone or "=")
            if terrain == BRIDGE
            else (ZONES[zone], zone)
        )

    draw("strategie", mode, board.columns, board.rows, look)


draw("epervier", "epervier", 8, 13, epervier)
for mode in "duel", "quick", "three", "teams":
    strategie(mode)
