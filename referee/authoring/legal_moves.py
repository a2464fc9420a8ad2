"""`referee moves`: the legal moves of positions and views that are given as JSON lines."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

from referee.authoring.view_moves import ViewReader
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.errors import InputError, located
from referee.inputs.json_files import json_lines, parse_json
from referee.inputs.values import mapping, quote

_LINE_BYTES = 1 << 20


def answer_lines(source: BinaryIO) -> Iterator[Json]:
    """An answer for each line, as soon as that line has been read."""
    assert isinstance(source, io.BufferedReader)
    views = ViewReader()
    for line in json_lines(source, _LINE_BYTES):
        try:
            yield _answer(line, views)
        except InputError as error:
            yield {"error": "; ".join(error.problems)}


def _answer(line: str | None, views: ViewReader) -> dict[str, Any]:
    if line is None:
        raise InputError(f"the line is longer than the limit of {_LINE_BYTES >> 20} MB")
    with located("the line "):
        request = mapping(parse_json(line), '{"position": {…}}')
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
