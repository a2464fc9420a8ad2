"""`referee moves`."""

import sys
from collections.abc import Iterator
from typing import Any

import click

from referee.inputs.errors import InputError, located

_LINE_BYTES = 1 << 20


@click.command()
def moves() -> None:
    """List the legal moves of positions, to test a move generator.

    Reads JSON lines {"position": ..., "play": ...}, where "play" is optional, and answers each with
    {"moves": [...], "after": ...} or {"error": ...}.
    """
    import json

    for line in _lines():
        try:
            answer = _answer(line)
        except InputError as error:
            answer = {"error": "; ".join(error.problems)}
        click.echo(json.dumps(answer))


def _lines() -> Iterator[str | None]:
    """The lines that are not blank, each as soon as it is complete; None for one that is too long."""
    import codecs
    import io

    source = sys.stdin.buffer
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


def _answer(line: str | None) -> dict[str, Any]:
    import json

    from referee.games import find_game
    from referee.inputs.values import mapping, quote

    if line is None:
        raise InputError(f"the line is longer than the limit of {_LINE_BYTES >> 20} MB")
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the line is not JSON: {error}") from None
    with located("the line "):
        request = mapping(data, '{"position": {…}}')
    with located("position: "):
        position = mapping(request.get("position"), '{"game": "epervier", …}')
    with located("game: "):
        game = find_game(position.get("game"))
    play = request.get("play")
    if not isinstance(play, str | None):
        raise InputError(f"play: must be a move in quotes, not {quote(play)}")
    legal, after = game.examine(position, play)
    return {"moves": sorted(legal)} | ({} if after is None else {"after": after})
