"""Chess positions, one on each line, in EPD or FEN."""

import re
from collections.abc import Iterator, Mapping

from referee.game.contract import Json, Rules
from referee.game.file_formats import FileFormat, Opening
from referee.inputs.errors import InputError
from referee.inputs.values import quote

_LINE = re.compile(r"^[^\S\n]*([^\s#].*)", re.MULTILINE)
_BOARD = re.compile(r"(\w+/){7}\w+\s")
_FIELDS = re.compile(r"(\S+\s+\S+\s+\S+\s+[^\s;]+)(?:\s+([0-9]+)\b(?:\s+([0-9]+)\b)?)?(.*)", re.DOTALL)
_OPERATION = re.compile(r'\b(\w+)\s+("[^"]*"|[^;]*)')


class Epd(FileFormat):
    """EPD is the first four fields of a FEN, and then operations such as `id "Najdorf";`."""

    suffixes = (".epd", ".fen")

    def recognises(self, beginning: str) -> bool:
        first = _LINE.search(beginning)
        return bool(first and _BOARD.match(first[1]))

    def find_entries(self, text: str) -> Iterator[tuple[int, int]]:
        return (line.span(1) for line in _LINE.finditer(text))

    def read_opening(self, entry: str, options: Mapping[str, object], most_plies: int | None) -> Opening:
        fen, operations = split_epd(entry)
        rules, position = position_of(self.game, fen, options)
        return Opening(rules, position, title=operations.get("id", ""))


def split_epd(line: str) -> tuple[str, dict[str, str]]:
    """The line's position as a whole FEN, and its operations."""
    if not (found := _FIELDS.match(line.strip())):
        raise InputError(
            f"{quote(line)} is not a position: it needs the board, the side to move, "
            "the castling rights and the en passant square"
        )
    operations = {code: operand.strip().strip('"') for code, operand in _OPERATION.findall(found[4])}
    halfmove_clock = found[2] or operations.get("hmvc", "0")
    move_number = found[3] or operations.get("fmvn", "1")
    return " ".join([*found[1].split(), halfmove_clock, move_number]), operations


def position_of(game: type[Rules], fen: str, options: Mapping[str, object]) -> tuple[Rules, Json]:
    """A FEN as a written position, with its rules: those of Chess960, if its castling needs them."""
    position = {"game": game.name, "fen": fen}
    own_options, seats = game.settings_of_position(position)
    return game.configure({**own_options, **options}, seats), position
