"""A prompt's template: plain text with placeholders. It can run no code and read no file."""

import re
from collections.abc import Mapping
from pathlib import Path

from referee.inputs.errors import InputError
from referee.inputs.text_files import read_text
from referee.inputs.values import suggest

PLACEHOLDERS = ("game", "rules", "options", "seat", "seats", "goal", "history", "view", "moves", "answer")

# What is the same in every turn comes first, since endpoints cache the beginning of a prompt.
DEFAULT_TEMPLATE = """\
You are playing {game}. This is its rules page.

<rules>
{rules}
</rules>

The options of this match: {options}

You are seat {seat} of {seats}. {goal}

What has happened so far:
{history}

What you see now:
{view}

It is your turn. Your legal moves, one on each line:
{moves}

{answer}"""

_PLACEHOLDER = re.compile(r"\{\{ ?(\w+) ?\}\}|\{(\w+)\}")
_MOST_BYTES = 256 << 10
_MOST_PLACEHOLDERS = 100


def read_template(path: Path) -> str:
    """A template without {answer} gets it at its end, so that the prompt and its reader always agree."""
    template = read_text(path, _MOST_BYTES).strip()
    used = [found[1] or found[2] for found in _PLACEHOLDER.finditer(template)]
    for name in used:
        if name not in PLACEHOLDERS:
            raise InputError(f"{{{name[:40]}}} is not a placeholder; {suggest(name, PLACEHOLDERS)}")
    if len(used) > _MOST_PLACEHOLDERS:
        raise InputError(f"has more than {_MOST_PLACEHOLDERS} placeholders")
    if not {"view", "history", "moves"}.intersection(used):
        raise InputError("tells nothing of the position; put {view}, {history} or {moves} in it")
    return template if "answer" in used else template + "\n\n{answer}"


def fill(template: str, values: Mapping[str, str]) -> str:
    """The values are not searched for placeholders in their turn."""
    return _PLACEHOLDER.sub(lambda found: values[found[1] or found[2]], template)
