"""The C++ and Rust kits' rules of Épervier, held to the referee's through their `--cases`."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from referee.authoring.position_cases import draw_cases
from referee.game.registry import find_game
from referee.games.epervier.rules.position_json import write_position
from tests.prepare import CACHE, ROOT
from tests.support.machine import needs

pytestmark = pytest.mark.long

GAME = find_game("epervier")
WORKED_CASES = ROOT / "tests/games/cases/epervier.jsonl"
RULES_FILES = {"cpp": "epervier.hpp", "rust": "src/epervier.rs"}
KITS = [pytest.param("cpp", marks=needs("c++")), pytest.param("rust", marks=needs("cargo"))]
WRONG_RULES = {
    "cpp": [
        ("options->sprint_jumps ? finish : ahead", "finish & ahead", "stops a Sprint"),
        ("in_play() << 1 == hawk", "in_play() << 2 == hawk", "Blockout"),
    ],
    "rust": [
        ("{ finish } else { ahead }", "{ finish } else { finish & ahead }", "stops a Sprint"),
        ("self.in_play() << 1 == self.hawk", "self.in_play() << 2 == self.hawk", "Blockout"),
    ],
}


def build(kit, folder):
    if kit == "cpp":
        subprocess.run(
            ["c++", "-std=c++17", "-Wall", "-Werror", "-o", "bot", "bot.cpp"], cwd=folder, check=True
        )
        return folder / "bot"
    # The crates are those that tests/prepare.py fetched for the kit.
    registry = next(CACHE.glob("homes/**/registry/cache/*/serde_json-*.crate")).parents[3]
    environment = os.environ | {"CARGO_HOME": str(registry), "CARGO_PROFILE_DEV_DEBUG": "false"}
    subprocess.run(["cargo", "build", "--offline", "--quiet"], cwd=folder, env=environment, check=True)
    return folder / "target/debug/bot"


def run_cases(program, cases):
    if not isinstance(cases, Path):
        Path("cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        cases = Path("cases.jsonl")
    return subprocess.run([program, "--cases", cases], capture_output=True, text=True)


def round_cases(seats, options, random):
    """A case for each decision of a random match, with the moves in a turn's order."""
    rules = GAME.rules.configure(options, seats)
    state = rules.start()
    while state.seat:
        if state.chance:
            state.resolve(random.choice(state.chance.outcomes))
        view, moves = state.observe(0).view, list(state.moves())
        play = random.choice(moves)
        state.play(play)
        then = state.observe(0).view
        if len(then.grid) > len(view.grid):
            points = [scored or 0 for scored in then.grid[-1]]
            after = write_position(view.position.play(play)) | {"round_over": True, "points": points}
        else:
            after = write_position(then.position) | {"round_over": False, "to_move": state.seat}
        position = GAME.encoder.view(view) | {"game": "epervier", "seats": seats, "options": rules.options}
        yield {"name": "a match", "position": position, "moves": moves, "play": play, "after": after}


@pytest.fixture(scope="module")
def printed_cases():
    return list(draw_cases(GAME, 960, seed=1))


@pytest.mark.parametrize("kit", KITS)
def test_a_kit_passes_every_case_and_fails_once_a_rule_is_wrong(kit, printed_cases):
    folder = Path(shutil.copytree(ROOT / "sample_bots" / kit, kit)).resolve()
    program = build(kit, folder)
    varied = {"colours": ["gh", "ab", "ce", "df"], "finish_points": [1, 2, 3, 4, 5, 6, 7, 8], "max_turns": 6}
    played = [
        case
        for seats in range(2, 6)
        for options in ({}, varied, {"wait_on_line": True, "sprint_jumps": True})
        for case in round_cases(seats, options, Random(seats))
    ]
    for cases, count in (WORKED_CASES, 182), (printed_cases, 960), (played, len(played)):
        done = run_cases(program, cases)
        assert (done.returncode, done.stdout) == (0, f"{count} of {count} cases pass\n")
    assert "another order" in run_cases(program, [played[0] | {"moves": played[0]["moves"][::-1]}]).stdout
    assert "not a case of epervier" in run_cases(program, WORKED_CASES.with_stem("strategie")).stdout
    assert run_cases(program, Path("missing")).returncode == 2

    rules_file = folder / RULES_FILES[kit]
    text = rules_file.read_text(encoding="utf-8")
    for right, wrong, _ in WRONG_RULES[kit]:
        assert text.count(right) == 1
        text = text.replace(right, wrong)
    rules_file.write_text(text, encoding="utf-8")
    done = run_cases(build(kit, folder), printed_cases[:24])
    assert done.returncode == 1
    for _, _, topic in WRONG_RULES[kit]:
        assert topic in done.stdout
