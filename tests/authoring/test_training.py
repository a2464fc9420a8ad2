"""From `export` to arrays, and from those to a policy that plays."""

import numpy as np
import pytest

from referee import api
from referee.pettingzoo import PolicyBot
from referee.sdk import play_match
from tests.support.commands import ROOT
from tests.support.engines import WIDE_CLOCK
from tests.support.folders import quick_bot
from tests.support.pages import code_blocks


def test_the_example_trains_a_policy_that_beats_random():
    names = {"__name__": "__main__"}
    exec(code_blocks(ROOT / "docs/authors/training.md", "python")[0], names)
    assert names["comparison"].elo > 100


class Highest(PolicyBot):
    """Plays the legal action with the highest number, and keeps what it was shown."""

    def __init__(self):
        self.seen = []

    def act(self, observation):
        self.seen.append(observation)
        return np.flatnonzero(observation["action_mask"])[-1]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("epervier", {"max_turns": 3}),
        pytest.param("strategie", {"mode": "quick", "quiet_turns": 2}, marks=pytest.mark.long),
        pytest.param("openspiel:leduc_poker", {}, marks=pytest.mark.long),
    ],
)
def test_the_arrays_are_what_a_policy_was_shown_and_what_it_played(game, options):
    bots = [Highest(), Highest()]
    record = api.play_match(game, bots, seed=1, in_order=True, options=options, clock=WIDE_CLOCK)
    record.save("match.json")
    play_match(game, bots, seed=1, options=options)
    seen = bots[1].seen
    assert api.export("match.json", "moves.npz", bots="Highest 2") == api.Exported(1, len(seen))
    with np.load("moves.npz") as arrays:
        np.testing.assert_equal(arrays["observations"], [own["observation"] for own in seen])
        np.testing.assert_equal(arrays["legal_masks"], [own["action_mask"] for own in seen])
        assert list(arrays["actions"]) == [np.flatnonzero(own["action_mask"])[-1] for own in seen]
        assert list(arrays["steps"]) == [move.step for move in record.moves if move.seat == 2]
        result = record.payoffs[1] if "poker" in game else record.ranks[0] - record.ranks[1]
        assert (set(arrays["results"]), set(arrays["matches"])) == ({result}, {record.id})


def test_a_match_with_no_chosen_move_gives_empty_arrays():
    bots = [quick_bot("cheat", "'nowhere'"), "cheat"]
    api.play_match("epervier", bots, seed=1, clock=WIDE_CLOCK).save("match.json")
    assert api.export("match.json", "moves.npz") == api.Exported(0, 0)
    with np.load("moves.npz") as arrays:
        assert {len(array) for array in arrays.values()} == {0}
