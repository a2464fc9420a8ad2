"""Bots that run a piece of Python, and log what it finds."""

import json
from pathlib import Path
from textwrap import dedent

from tests.support.folders import quick_bot

_LOOP = """
print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    ((kind, body),) = json.loads(line).items()
    on_message(kind, body)
    if kind == "turn":
        print(json.dumps({"answer": {"id": body["id"], "move": body["moves"][0]}}), flush=True)
on_message("end of stream", {})
"""
_START = """
import json, os, sys, time
def log(value): print(json.dumps(value), file=sys.stderr, flush=True)
def on_message(kind, body): pass
"""


def script_bot(folder, script, **manifest):
    """The script runs before the hello. It may call `log(value)`, and define `on_message(kind, body)`."""
    Path(quick_bot(folder, **manifest), "bot.py").write_text(_START + dedent(script) + _LOOP)
    return folder


def logged(*records, seat=1):
    """The values that a seat passed to `log`."""
    text = "".join(entry.text for record in records for entry in record.logs if entry.seat == seat)
    return [json.loads(line) for line in text.splitlines()]
