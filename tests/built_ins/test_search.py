"""The built-in `search`: its strength, its determinism and its way with the clock."""

import os
import subprocess
import sys
from functools import partial
from itertools import count

import pytest

from referee.bots import search
from referee.bots.greedy import Greedy
from referee.bots.search import Search
from referee.sdk import Deadline, Turn, play_match
from tests.support.commands import ROOT, referee_json

TABLES = [("epervier", seats, {"max_turns": 6}) for seats in (2, 3, 4, 5)] + [
    ("strategie", seats, {"mode": mode, "quiet_turns": 2})
    for mode, seats in {"duel": 2, "quick": 2, "three": 3, "teams": 4, "first-flag": 4, "survivor": 4}.items()
]
POND = "2N 2N 2N 2N 2N\n" * 3 + "~ ~ = ~ ~\n" + "1S 1S 1S 1S 1S\n" * 3
ODD_TABLES = [
    ("epervier", 2, {"finish_points": [0] * 8, "wait_on_line": True, "max_turns": 6}),
    ("strategie", 2, {"mode": "quick", "board": POND, "winner_advances": True, "quiet_turns": 5}),
]


@pytest.mark.parametrize(("game", "seats", "options"), TABLES + ODD_TABLES)
def test_search_plays_legally_at_every_table(game, seats, options):
    result = play_match(game, [Search("--effort", "2") for _ in range(seats)], options=options)
    assert {seat for seat, _ in result.decisions} == set(range(1, seats + 1))


@pytest.mark.parametrize(("game", "options"), [("epervier", {}), ("strategie", {"mode": "quick"})])
def test_search_beats_greedy(game, options):
    bots = [Greedy(), Search("--effort", "1")]
    ranks = [play_match(game, bots, seed=seed, options=options).ranks for seed in range(10)]
    assert ranks.count((2, 1)) >= 7


def test_a_fixed_effort_plays_the_same_whatever_the_clock_and_the_hash_seed():
    script = (
        "import sys; from referee.bots.search import Search; from referee.sdk import play_match\n"
        "short = {'epervier': {'max_turns': 4}, 'strategie': {'mode': 'quick', 'quiet_turns': 3}}\n"
        "for game, options in short.items():\n"
        "    bots = [Search('--effort', '30'), Search('--effort', '1')]\n"
        "    print(play_match(game, bots, options=options, move_ms=int(sys.argv[1])))"
    )
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script, n], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in ("1", "1000")
    )
    assert one == other


@pytest.mark.parametrize(("game", "seats", "options"), [TABLES[0], TABLES[2], TABLES[5]])
@pytest.mark.parametrize("move_ms", [1, 8, 30])
def test_search_answers_soon_after_its_deadline_wherever_that_falls(
    monkeypatch, game, seats, options, move_ms
):
    """Every look at this timer takes 50 µs, which is about the work that `search` does between two looks."""
    ticks, spent_ms = count(), []
    monkeypatch.setattr(search, "Deadline", partial(Deadline, timer=lambda: next(ticks) * 50e-6))

    class Timed(Search):
        def choose(self, turn: Turn) -> str:
            began, move = next(ticks), super().choose(turn)
            spent_ms.append((next(ticks) - began) * 0.05)
            return move

    play_match(game, [Timed(), *(Greedy() for _ in range(seats - 1))], options=options, move_ms=move_ms)
    assert 0 < max(spent_ms) <= move_ms


def test_the_referee_runs_search_with_an_effort():
    options = ("-o", "max_turns=4", "--move-ms", 20_000, "--in-order", "--seed", 2)
    real = referee_json("match", "epervier", "search,args=--effort 20", "greedy", *options)
    own = play_match("epervier", [Search("--effort", "20"), Greedy()], seed=2, options={"max_turns": 4})
    assert (real["faults"], real["details"], real["decisions"]) == ([], own.details, len(own.decisions))


def test_an_effort_below_one_is_refused(capsys):
    with pytest.raises(SystemExit):
        Search("--effort", "0")
    assert "at least 1" in capsys.readouterr().err
