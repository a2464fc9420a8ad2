"""The PettingZoo environments, and a policy entered as a bot."""

import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from referee.game import Payoffs
from referee.game.registry import find_game
from referee.pettingzoo import PolicyBot, env
from referee.sdk import play_match
from tests.support.commands import ROOT, referee
from tests.support.machine import lacking

TABLES = [("epervier", seats, {"max_turns": 4}) for seats in (2, 5)] + [
    ("strategie", seats, {"mode": mode, "quiet_turns": 4})
    for mode, seats in [("quick", 2), ("three", 3), ("teams", 4)]
]
# With perfect information, with secrets and chance, and with simultaneous moves.
SPIEL_TABLES = [(f"openspiel:{name}", 2, {}) for name in ("tic_tac_toe", "leduc_poker", "matrix_rps")]
needs_openspiel = lacking("" if find_spec("pyspiel") else "open_spiel is not installed")
TABLES += [pytest.param(*table, marks=needs_openspiel) for table in SPIEL_TABLES]


def pick(observation):
    """It depends on the whole observation, so two runs stay together only if they see the same."""
    legal = np.flatnonzero(observation["action_mask"])
    return legal[int(observation["observation"].sum() * 7919) % len(legal)]


class Picker(PolicyBot):
    def act(self, observation):
        return pick(observation)


# PettingZoo advises against dict observations, but for its own board games, which it knows by name.
@pytest.mark.filterwarnings(
    "ignore:Observation (is not a NumPy array|is a single number|space for each agent)"
)
@pytest.mark.filterwarnings("ignore:(Agent.s m..imum observation|Observation numpy array is all zeros)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(("game", "seats", "options"), TABLES)
def test_an_environment_passes_pettingzoos_own_tests(game, seats, options):
    table = env(game, seats=seats, options=options)
    for seed, agent in enumerate(table.possible_agents):
        table.action_space(agent).seed(seed)
    api_test(table, num_cycles=100)
    seed_test(lambda: env(game, seats=seats, options=options), num_cycles=30)


@pytest.mark.parametrize(("game", "seats", "options"), TABLES)
def test_a_policy_plays_the_same_match_as_an_agent_and_as_a_bot(game, seats, options):
    table, played, rewards = env(game, seats=seats, options=options), [], {}
    table.reset(seed=3)
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, info = table.last()
        if not over:
            assert sorted(info["moves"].values()) == sorted(table.unwrapped._match.moves)
            played.append((int(agent[-1]), info["moves"][pick(observation)]))
        table.step(None if over else pick(observation))
    result = play_match(game, [Picker() for _ in range(seats)], seed=3, options=options)
    assert tuple(played) == result.decisions
    by_seat = [rewards[agent] for agent in table.possible_agents]
    assert [1 + sum(other > own for other in by_seat) for own in by_seat] == list(result.ranks)
    assert sum(by_seat) == pytest.approx(0)


def test_an_observation_does_not_depend_on_the_enemys_hidden_kinds():
    def seen_by_north(choose):
        table, seen = env("strategie", options={"mode": "quick"}), []
        table.reset(seed=1)
        for _ in range(31):
            seen.append(table.observe("seat_2"))
            moves = table.infos[table.agent_selection]["moves"]
            square = min(moves.values(), key=lambda move: move.partition("@")[2]).partition("@")[2]
            there = [action for action, move in moves.items() if move.endswith(square)]
            table.step(choose(there) if table.agent_selection == "seat_1" else min(there))
        return seen, table.observe("seat_1")["observation"]

    (one, south), (other, other_south) = seen_by_north(min), seen_by_north(max)
    assert not np.array_equal(south, other_south)
    np.testing.assert_equal(one, other)


def test_an_action_outside_the_mask_is_refused():
    table = env("epervier")
    table.reset(seed=1)
    with pytest.raises(ValueError, match="does not allow action 999"):
        table.step(999)


@pytest.mark.long
def test_the_example_trains_and_passes_the_check(tmp_path):
    folder = shutil.copytree(ROOT / "examples/policy_bot", tmp_path / "policy")
    subprocess.run([sys.executable, "train.py", "epervier", "2"], cwd=folder, check=True)
    assert (folder / "weights.npz").exists()
    assert "ready to play" in referee("check", folder).stdout


def test_the_rewards_of_a_game_that_is_played_for_a_payoff_are_its_payoffs(monkeypatch):
    rules = find_game("epervier").rules
    state = type(rules.configure({}).start())
    plain_outcome = state.outcome
    monkeypatch.setattr(state, "outcome", lambda self: replace(plain_outcome(self), payoffs=[7, 2.5]))
    monkeypatch.setattr(rules, "payoffs", Payoffs(0, 10))
    monkeypatch.setattr(rules, "rank_by", "payoff")
    table, rewards = env("epervier", options={"max_turns": 4}), {}
    table.reset(seed=3)
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, _ = table.last()
        table.step(None if over else pick(observation))
    assert rewards == {"seat_1": 7, "seat_2": 2.5}
