"""`referee moves`."""

import sys

import click


@click.command()
def moves() -> None:
    """List the legal moves of positions, to test a move generator.

    Reads JSON lines {"position": ..., "play": ...}, where "play" is optional, and answers each with
    {"moves": [...], "after": ...} or {"error": ...}.
    """
    import json

    from referee.tools.legal_moves import answer_lines

    for answer in answer_lines(sys.stdin.buffer):
        click.echo(json.dumps(answer))
