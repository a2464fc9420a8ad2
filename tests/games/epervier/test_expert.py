"""Épervier's `expert`, its evaluator, and the move generator of its trainer."""

import shutil
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest

from referee.bots import search
from referee.bots.greedy import Greedy
from referee.game.contract import SPECTATOR
from referee.games.epervier import expert
from referee.games.epervier.expert.bot import EpervierExpert
from referee.games.epervier.expert.evaluator import EpervierEvaluator
from referee.games.epervier.expert.network import ABSENT
from referee.games.epervier.expert.plans import Planner
from referee.games.epervier.expert.rolls import ROLLS, best_plays
from referee.games.epervier.expert.situation import Situation
from referee.games.epervier.expert.valuation import Valuation
from referee.games.epervier.rules.board import each
from referee.games.epervier.rules.epervier import Epervier
from referee.sdk import Bot, Deadline, MatchStart, Turn, play_match
from training.self_play import POSITION, SelfPlay

ODD_OPTIONS = {
    "colours": ["ab", "cd", "eg", "fh"],
    "finish_points": [9, 0, 1, 0, 2, 2, 0, 1_000_000],
    "wait_on_line": True,
    "sprint_jumps": True,
    "max_turns": 4,
}
TABLES = [(seats, {"max_turns": 4}) for seats in (2, 3, 4, 5)] + [(2, ODD_OPTIONS), (4, ODD_OPTIONS)]
EVALUATOR = EpervierEvaluator()


def quick_expert(effort=1):
    return EpervierExpert("--effort", str(effort))


def states_before_rolls(seats, options, step):
    """Every `step`th state of a match of random moves in which a roll is due."""
    state, random, rolls = Epervier.configure(options, seats).start(), Random(seats), count()
    while state.seat:
        if state.chance:
            if next(rolls) % step == 0:
                yield state
            state.resolve(random.choice(state.chance.outcomes))
        state.play(random.choice(state.moves()))


def ends_of_turn(position):
    """Every position in which the rules let the turn end."""
    for move in position.moves():
        after = position.play(move)
        yield from ends_of_turn(after) if after.dice else [after]


def pieces(position):
    return position.hawk.bit_length() - 1, frozenset(
        p.bit_length() - 1 for p in each(sum(position.attackers))
    )


def pieces_of_layout(layout):
    return layout[-1], frozenset(layout[:-1]) - {ABSENT}


class Following(Bot):
    """Plays the evaluator's best move, and keeps each turn with its values."""

    def __init__(self):
        self.seen = []

    def choose(self, turn):
        values = EVALUATOR.move_values(self.match, turn)
        self.seen.append((turn, values))
        return max(values, key=values.get)


@pytest.mark.parametrize(("seats", "options"), [*TABLES, (2, {"finish_points": [0] * 8, "max_turns": 1})])
def test_expert_plays_legally_at_every_table(seats, options):
    result = play_match("epervier", [quick_expert(20) for _ in range(seats)], options=options)
    assert {seat for seat, _ in result.decisions} == set(range(1, seats + 1))


def test_expert_beats_greedy():
    ranks = [play_match("epervier", [Greedy(), quick_expert()], seed=seed).ranks for seed in range(5)]
    assert ranks.count((2, 1)) >= 4


def test_a_fixed_effort_plays_the_same_whatever_the_clock():
    one, other = (
        play_match("epervier", [quick_expert(50), quick_expert()], options={"max_turns": 4}, move_ms=move_ms)
        for move_ms in (1, 1000)
    )
    assert one == other


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("move_ms", [1, 8, 30])
def test_expert_answers_before_its_time_is_up(monkeypatch, seats, move_ms):
    """Every look at this timer takes 0.5 ms, which is about the work that `expert` does between two looks."""
    ticks, spent_ms = count(), []
    monkeypatch.setattr(search, "Deadline", partial(Deadline, timer=lambda: next(ticks) * 0.5e-3))

    class Timed(EpervierExpert):
        def choose(self, turn: Turn) -> str:
            began, move = next(ticks), super().choose(turn)
            spent_ms.append((next(ticks) - began) * 0.5)
            return move

    bots = [Timed(), *(Greedy() for _ in range(seats - 1))]
    play_match("epervier", bots, options={"max_turns": 4}, move_ms=move_ms)
    assert 0 < max(spent_ms) <= max(move_ms, 2)  # making the deadline and one look at it already take 2 ms


def test_expert_brings_pawns_home_when_turns_are_few():
    experts, seeds = [quick_expert(), quick_expert()], range(1, 5)
    results = [play_match("epervier", experts, seed=seed, options={"max_turns": 5}) for seed in seeds]
    assert sum(sum(result.details["attacker_totals"]) for result in results) >= 2 * len(seeds)


def test_expert_heads_for_the_only_squares_that_score():
    options = {"finish_points": [0, 0, 0, 5, 5, 0, 0, 0]}
    result = play_match("epervier", [quick_expert(), Greedy()], options=options)
    assert result.details["attacker_totals"][0] == 10


@pytest.mark.parametrize(("seats", "options"), TABLES)
def test_the_evaluator_values_every_move_and_a_first_half_as_its_best_second_half(seats, options):
    bot = Following()
    for seed in range(10):
        play_match("epervier", [bot, *(Greedy() for _ in range(seats - 1))], seed=seed, options=options)
        if any(EVALUATOR.continues_turn(turn) for turn, _ in bot.seen):
            break
    else:
        pytest.fail("no roll was split")
    best_before = None
    for turn, values in bot.seen:
        assert list(values) == list(turn.moves)
        sign = -1 if EVALUATOR.role(bot.match, turn) == "hawk" else 1
        assert all(0 <= sign * value < np.inf for value in values.values())
        if EVALUATOR.continues_turn(turn):
            assert max(values.values()) == pytest.approx(best_before, rel=0.01)
        best_before = max(values.values())


def test_a_hawk_that_lets_its_last_prey_go_loses_points():
    match = MatchStart(seats=2, seat=1, options={"epervier": Epervier.configure({}).options})
    view = {"phase": "walk", "hawk_seat": 1, "to_move": 1, "hawk": "d10", "dice": [1, 1]}
    view["attackers"] = [{"seat": 2, "square": square} for square in ("a13", "d12")]
    turn = Turn(view={"epervier": view}, moves=["d10-d12:2xd12", "d10-d8:2"])
    values = EVALUATOR.move_values(match, turn)
    assert values["d10-d12:2xd12"] == -1
    assert values["d10-d8:2"] < -1.5


@pytest.mark.parametrize(("seats", "options"), TABLES)
def test_every_outcome_has_a_value_for_each_seat_and_none_for_the_hawk(seats, options):
    for state in states_before_rolls(seats, options, step=5):
        values = EVALUATOR.outcome_values(state)
        assert list(values) == list(state.chance.outcomes)
        assert values["25"] == values["52"]
        assert {len(row) for row in values.values()} == {seats}
        assert {row[EVALUATOR.conceding_seat(state) - 1] for row in values.values()} == {0}


@pytest.mark.parametrize(("seats", "options"), [(2, {"max_turns": 8}), (4, {"max_turns": 3})])
def test_valuing_all_rolls_at_once_agrees_with_valuing_each_roll_in_full(seats, options):
    valuation, gaps = Valuation(seats), []
    for state in states_before_rolls(seats, options, step=3):
        view = state.observe(SPECTATOR).view
        situation = Situation.of_view(view)
        at_once = valuation.merits(best_plays(valuation, situation).values, situation.mover)
        for roll in (0, 7, 17):
            moves = view.position._replace(dice=ROLLS[roll]).moves()
            in_full = Planner(valuation, situation, ROLLS[roll], moves).plans(shortlist=6, thorough=12)
            gaps.append(abs(in_full.merits.max() - at_once[roll]))
    assert np.mean(gaps) < 0.01


@pytest.mark.parametrize(("seats", "options"), [TABLES[0], TABLES[5]])
def test_every_plan_is_legal(seats, options):
    random = Random(1)
    for state in states_before_rolls(seats, options, step=3):
        view, dice = state.observe(SPECTATOR).view, random.choice(ROLLS)
        position = view.position._replace(dice=dice)
        planner = Planner(Valuation(seats), Situation.of_view(view), dice, position.moves())
        plans = planner.plans(shortlist=2, thorough=2)
        for index in range(0, len(plans.moves), 7):
            after = position
            for move in planner.texts(plans, index):
                assert move in after.moves()
                after = after.play(move)
            assert not after.dice
            assert pieces(after) == pieces_of_layout(plans.layouts[:, index].tolist())


def test_the_weights_are_under_two_megabytes():
    sizes = [path.stat().st_size for path in Path(expert.__file__).parent.glob("*.npz")]
    assert len(sizes) == 2
    assert sum(sizes) < 2_000_000


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_the_trainer_allows_the_same_plays_as_the_rules():
    self_play, random = SelfPlay(optimise=False), Random(1)
    for seats, options in (2, {"max_turns": 25}), (4, {"max_turns": 10}), (5, ODD_OPTIONS):
        for state in states_before_rolls(seats, options, step=4):
            view, dice = state.observe(SPECTATOR).view, random.choice([*ROLLS, (6, 6), (6, 6)])
            rules, pawns, teams, hawk, mover, turns_left = Situation.of_view(view)
            spare = 8 - len(pawns)
            fields = (hawk, mover, turns_left, rules.wait_on_line, rules.sprint_jumps)
            position = np.array([(pawns + (ABSENT,) * spare, teams + (1,) * spare, *fields)], POSITION)
            plays = self_play.legal_plays(position, *dice)
            found = map(pieces_of_layout, np.column_stack([plays["pawns"], plays["hawk"]]).tolist())
            assert set(found) == set(map(pieces, ends_of_turn(view.position._replace(dice=dice))))
