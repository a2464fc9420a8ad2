"""`referee moves`: the legal moves of positions and views that are given as JSON lines."""

import codecs
import io
from collections.abc import Iterator
from typing import Any, BinaryIO

from referee.authoring.view_moves import ViewReader
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.errors import InputError, located
from referee.inputs.json_files import NotJsonError, parse_json
from referee.inputs.values import mapping, quote

_LINE_BYTES = 1 << 20
_LINE_VALUES = 50_000


def answer_lines(source: BinaryIO) -> Iterator[Json]:
    """An answer for each line, as soon as that line has been read."""
    views = ViewReader()
    for line in _lines(source):
        try:
            yield _answer(line, views)
        except InputError as error:
            yield {"error": "; ".join(error.problems)}


def _lines(source: BinaryIO) -> Iterator[str | None]:
    """The lines that are not blank, each as soon as it is complete; None for one that is too long."""
    assert isinstance(source, io.BufferedReader)
    wide = source.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(source, encoding="utf-16" if wide else "utf-8-sig", errors="replace")
    while line := text.readline(_LINE_BYTES):
        if len(line) == _LINE_BYTES and not line.endswith("\n"):
            yield None
            while line and not line.endswith("\n"):
                line = text.readline(_LINE_BYTES)
        elif line.strip():
            yield line


def _answer(line: str | None, views: ViewReader) -> dict[str, Any]:
    if line is None:
        raise InputError(f"the line is longer than the limit of {_LINE_BYTES >> 20} MB")
    try:
        data = parse_json(line, _LINE_VALUES)
    except InputError as error:
        if not isinstance(error, NotJsonError):
            raise InputError(f"the line {error}") from None
        raise InputError(f"the line is not JSON: {error}") from None
    with located("the line "):
        request = mapping(data, '{"position": {…}}')
    play = request.get("play")
    if not isinstance(play, str | None):
        raise InputError(f"play: must be a move in quotes, not {quote(play)}")
    if "position" in request:
        with located("position: "):
            position = mapping(request["position"], '{"game": "epervier", …}')
        with located("game: "):
            game = find_game(position.get("game"))
        legal, after = game.rules.moves_from_json(position, play)
    else:
        legal, after = views.moves(request, play)
    return {"moves": sorted(legal)} | ({} if after is None else {"after": after})
