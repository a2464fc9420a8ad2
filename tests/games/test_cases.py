"""Worked cases from a separate implementation, through `referee moves`."""

import json
import subprocess
from pathlib import Path

import pytest

from referee.game.registry import DEFAULT_GAMES
from tests.support.commands import COMMAND


def ask(lines, encoding="utf-8"):
    text = "\r\n".join(lines).encode(encoding)
    done = subprocess.run([*COMMAND, "moves"], input=text, capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_every_worked_case_gets_its_answer(game):
    lines = (Path(__file__).parent / "cases" / f"{game}.jsonl").read_text().splitlines()
    assert len(lines) > 100
    for case, answer in zip(map(json.loads, lines), ask(lines), strict=True):
        assert answer == {key: case[key] for key in ("moves", "after") if key in case}, case["name"]


def test_a_bad_line_gets_an_error_and_the_next_is_still_answered():
    position = {"game": "Épervier", "seats": 2, "hawk_seat": 1, "hawk": "d13", "attackers": {"2": ["a1"]}}
    position |= {"to_move": 1, "dice": [1, 1]}
    changes = [{"hawk": "z9"}, {"dice": [7, 1]}, {"game": "chess"}, {}]
    lines = ["{", "[]", json.dumps({"position": position, "play": "d13-d13:2"})]
    lines += [json.dumps({"position": position | change}) for change in changes]
    *errors, last = ask(lines, "utf-16")
    causes = ["not JSON", "must be an object", "not a legal move", "hawk: ", "dice: ", "game: "]
    for answer, cause in zip(errors, causes, strict=True):
        assert cause in answer["error"]
    assert last == {"moves": ["d13-c12:2", "d13-d11:2", "d13-e12:2"]}
