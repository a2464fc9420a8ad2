"""`referee moves`."""

import sys

import click


@click.command()
def moves() -> None:
    """List the legal moves of positions, to test a move generator.

    Reads JSON lines {"position": ..., "play": ...}, where "play" is optional, and answers each with
    {"moves": [...], "after": ...} or {"error": ...}.

    A line may also be what a bot receives: a turn message, or its view. The options then come from "options"
    on the same line, or from an earlier match_start line.
    """
    import json

    from referee.api._games import answer_lines

    for answer in answer_lines(sys.stdin.buffer):
        click.echo(json.dumps(answer))
