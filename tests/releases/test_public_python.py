"""The script that CI uses to compare the public Python with the last release's, on a tiny package."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.commands import ROOT
from tests.support.machine import lacking

pytestmark = lacking(not find_spec("griffe") and "griffe is not installed")

BOT = "class Bot:\n    def choose(self, turn, hurry=False): ...\n"
BOT_WITHOUT_HURRY = BOT.replace(", hurry=False", "")
PIECE = "from typing import NamedTuple\nclass Piece(NamedTuple):\n    seat: int\n    kind: str\n"
RELEASED = {
    "__init__.py": "",
    "sdk/__init__.py": "from ._bot import Bot\nfrom ._piece import Piece\n__all__ = ['Bot', 'Piece']\n",
    "sdk/_bot.py": BOT,
    "sdk/_piece.py": PIECE,
    "v1/__init__.py": "",
    "v1/stubs.py": "def play(): ...\n",
    "internal.py": "def work(first, second): ...\n",
}
RE_EXPORT = {"sdk/_bot.py": "from referee.moved import Bot\n"}


def reported(changed_files):
    for folder, files in ("old", RELEASED), ("new", RELEASED | changed_files):
        for name, text in files.items():
            path = Path(folder, "referee", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    done = subprocess.run(
        [sys.executable, ROOT / ".ci/public_python.py", "old", "new"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (1 if done.stdout else 0, "")
    return done.stdout.strip()


def test_internal_changes_additions_and_moves_are_allowed():
    changes = {
        "internal.py": "",
        "api.py": "def run(): ...\n",
        "moved.py": BOT.replace("False", "False, depth=1"),
    }
    assert reported(RE_EXPORT | changes) == ""


@pytest.mark.parametrize(
    ("changes", "report"),
    [
        ({"sdk/_bot.py": BOT_WITHOUT_HURRY}, "referee.sdk.Bot.choose(hurry): Parameter was removed"),
        (RE_EXPORT | {"moved.py": BOT_WITHOUT_HURRY}, "referee.sdk.Bot.choose(hurry): Parameter was removed"),
        (RE_EXPORT, "referee.sdk.Bot: is imported from a place that does not define it"),
        ({"v1/stubs.py": ""}, "referee.v1.stubs.play: was removed"),
        (
            {"sdk/_piece.py": PIECE.replace("    seat", "    square: str\n    seat")},
            "referee.sdk.Piece: is no longer a named tuple that starts with seat, kind",
        ),
    ],
    ids=["parameter", "parameter of a moved class", "broken re-export", "function", "order of fields"],
)
def test_a_breaking_change_is_reported_under_its_public_name(changes, report):
    assert reported(changes) == report
