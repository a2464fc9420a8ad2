"""The SDK's surface, its deadline and its in-process matches."""

import subprocess
import sys

import pytest

from referee import api, sdk
from referee.bots.greedy import Greedy
from referee.bots.random import Random
from referee.match.annotation import Annotation
from referee.sdk import Bot, Deadline, MatchStart, Turn, play_match
from tests.support.commands import referee_json
from tests.support.folders import sdk_bot


def test_the_sdk_imports_nothing_heavy_and_the_rules_only_when_asked():
    script = (
        "import sys, referee.sdk\n"
        "print('referee.games' in sys.modules)\n"
        "from referee.sdk import *\n"
        "print(*sorted({'asyncio', 'click', 'grpc', 'numpy', 'pydantic', 'rich'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False"]


def test_a_bot_plays_over_stdio_with_one_thread_and_without_grpcio():
    choose = """
        assert "grpc" not in sys.modules and __import__("threading").active_count() == 1
        return turn.moves[0]
    """
    bot = sdk_bot("light", choose, transport="stdio")
    assert referee_json("match", "epervier", bot, "random")["faults"] == []


@pytest.mark.parametrize("transport", ["grpc", "stdio"])
def test_an_evaluation_that_is_no_number_costs_neither_the_move_nor_the_note(transport):
    choose = "self.annotate(evaluation=float('nan'), note='é', marks=['a1']); return turn.moves[0]"
    record = api.play_match("epervier", [sdk_bot("unsure", choose, transport=transport), "random"])
    assert record.faults == ()
    assert set(record._record.annotations.values()) == {Annotation(note="é", marks=("a1",))}


def test_the_sdk_lists_its_names_and_has_no_others():
    assert {name for name in dir(sdk) if name in sdk.__all__} == set(sdk.__all__)
    assert not hasattr(sdk, "Position")


@pytest.mark.parametrize(
    ("clock", "turn", "allowed_ms"),
    [
        ({"move_ms": 100}, {"time_left_ms": 100}, 78),
        ({"move_ms": 1}, {"time_left_ms": 1}, 0),
        ({"bank_ms": 9000}, {"time_left_ms": 4000, "bank_ms": 4000}, 78),
        ({"bank_ms": 9000, "increment_ms": 50}, {"time_left_ms": 2000, "bank_ms": 2000}, 78),
        ({"bank_ms": 9000, "increment_ms": 500}, {"time_left_ms": 10, "bank_ms": 10}, 6),
        ({"bank_ms": 9000, "move_ms": 10}, {"time_left_ms": 10, "bank_ms": 9000}, 6),
        ({"bank_ms": 9000}, {"time_left_ms": 0, "bank_ms": 0}, 0),
    ],
)
def test_a_deadline_leaves_a_margin_and_spreads_a_bank(clock, turn, allowed_ms):
    now = [5.0]
    deadline = Deadline(MatchStart(clock=clock), Turn(**turn), timer=lambda: now[0])
    assert deadline.left_ms == pytest.approx(allowed_ms)
    assert deadline.passed == (allowed_ms == 0)
    now[0] += allowed_ms / 1000 + 1e-6
    assert (deadline.passed, deadline.left_ms) == (True, 0)


def test_a_match_in_process_is_the_match_that_the_referee_plays():
    real = referee_json(
        "match", "epervier", "greedy", "random", "--in-order", "--seed", 7, "--move-ms", 20_000
    )
    own = play_match("epervier", [Greedy(), Random()], seed=7)
    assert (list(own.ranks), own.details, len(own.decisions)) == (
        real["ranks"],
        real["details"],
        real["decisions"],
    )


class Cheat(Bot):
    def choose(self, turn):
        return "z99"


@pytest.mark.parametrize(
    ("game", "bots", "complaint"),
    [
        ("epervier", [Cheat(), Random()], "seat 1, Cheat: .z99. is not one of the legal moves"),
        ("epervier", [Random()] * 2, "a bot object of its own"),
        ("epervier", [Random()], "2 to 5 players"),
        ("chess", [Random(), Random()], "chess"),
    ],
)
def test_a_match_in_process_says_what_is_wrong(game, bots, complaint):
    with pytest.raises(ValueError, match=complaint):
        play_match(game, bots)
