"""Debian's engines, and a made-up one that misbehaves as it is told."""

from io import StringIO
from pathlib import Path

from referee import api
from referee.build.engine_files import installed_program
from tests.support.machine import lacking

CHESS, GO, SHOGI = "openspiel:chess", "openspiel:go", "openspiel:shogi"
GNUGO = "gtp:gnugo --mode gtp"
WIDE_CLOCK = {"move_ms": 30_000, "start_ms": 60_000}

_FOOLS_MATE = """
import sys, time
def say(text):
    print(text, flush=True)
for line in sys.stdin:
    command, *words = line.split()
    if command == "uci":
        say("option name King Safety type spin default 1 min 0 max 9\\nuciok")
    elif command == "isready":
        say("readyok")
    elif command == "position":
        played = len(words[2:])
    elif command == "go":
        {before_move}
        say("bestmove " + ["f2f3", "e7e5", "g2g4", "d8h4"][played])
"""


def needs_engines(*names):
    return lacking(", ".join(f"{name} is not installed" for name in names if not installed_program(name)))


def fools_mate(file="fool.py", before_move="pass"):
    """A UCI engine that plays either side of the fool's mate. Returns its BOT name."""
    Path(file).write_text(_FOOLS_MATE.format(before_move=before_move))
    return f"uci:{{python}} -S {file}"


def play(game, *bots, **keys):
    """The match, and the lines that each seat was sent. In chess, seat 1 is Black."""
    traffic = StringIO()
    match = api.play_match(game, bots, seed=1, in_order=True, traffic=traffic, **{"clock": WIDE_CLOCK} | keys)
    lines = [line.split(maxsplit=4) for line in traffic.getvalue().splitlines()]
    sent = {seat: [line[4] for line in lines if line[2:4] == [str(seat), "<-"]] for seat in (1, 2)}
    return match, sent
