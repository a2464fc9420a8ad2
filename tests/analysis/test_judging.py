"""The cost of decisions and the luck of rolls, in matches that are played in this process."""

import random
from dataclasses import replace
from statistics import fmean, stdev

import pytest

from referee.analysis import luck
from referee.analysis.decisions import judge_decisions, position_of
from referee.analysis.luck import judge_rolls, luck_by_role_pair, luck_by_seat
from referee.analysis.match_analysis import analyse_match, points_of
from referee.game.contract import Chance
from referee.games.epervier.expert.bot import EpervierExpert
from referee.games.strategie.bots.opponents import StrategieExpert
from referee.games.strategie.rules.kinds import BEATS
from referee.match.faults import FaultReason, Violation
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.protocol.messages import SeatMessages
from referee.sdk import MatchStart, Turn, move_values
from referee.sdk._bot import respond
from referee.v1.referee_pb2 import PlayResponse
from tests.support.matches import random_record, scheduled_match


def play(choose, **settings):
    """A match in which `choose(match, start, turn)` gives each move, or None for a fault."""
    match = Match(scheduled_match(**settings))
    messages = {seat: SeatMessages(match, seat) for seat in match.seats}
    while seat := match.advance():
        start, turn = messages[seat].match_start()["match_start"], messages[seat].turn(1)["turn"]
        if (move := choose(match, MatchStart(**start), Turn(**turn))) is None:
            match.fault_answer(Violation(FaultReason.CRASH, "exited"), 1.0)
        else:
            match.answer(move, 1.0)
    return match.record()


def best_move(match, start, turn):
    values = move_values(start, turn)
    return max(values, key=values.get)


@pytest.mark.parametrize(("seats", "seed"), [(2, 1), (2, 2), (3, 3)])
def test_blunders_planted_in_the_experts_play_rank_as_the_worst(seats, seed):
    """A blunder is chosen without the evaluator: the hawk passes up a capture."""
    experts, planted = {}, []

    def choose(match, start, turn):
        quiet = [move for move in turn.moves if "x" not in move]
        if len(planted) < 2 and 0 < len(quiet) < len(turn.moves):
            planted.append(len(match.history) + 1)
            return quiet[0]
        if start.seat not in experts:
            experts[start.seat] = EpervierExpert("--effort", "1")
            respond(experts[start.seat], PlayResponse(match_start=start))
        return respond(experts[start.seat], PlayResponse(turn=turn)).answer.move

    mistakes = analyse_match(play(choose, seats=seats, seed=seed)).mistakes
    assert planted
    assert sorted(mistake.step for mistake in mistakes[: len(planted)]) == planted
    assert all("x" in mistake.best and "x" not in mistake.move for mistake in mistakes[: len(planted)])


def test_the_evaluators_own_moves_cost_nothing_and_random_ones_cost_points():
    draws = random.Random(1)

    def choose(match, start, turn):
        return best_move(match, start, turn) if start.seat == 1 else draws.choice(turn.moves)

    analysis = analyse_match(play(choose))
    assert analysis.lost[0] == 0
    assert analysis.lost[1] > 2
    assert analysis.lost[1] == pytest.approx(sum(mistake.cost for mistake in analysis.mistakes))


def test_the_halves_of_a_split_roll_are_one_decision():
    record = random_record(options={"max_turns": 8})
    history, judged = record.history, judge_decisions(record)
    walks = [decision for decision in judged if decision.phase == "walk"]
    rolls_before = [sum(step.by is PlayedBy.CHANCE for step in history[: walk.step]) for walk in walks]
    assert (
        len(set(rolls_before))
        == len(walks)
        < sum(step.by is PlayedBy.BOT and ":" in step.text for step in history)
    )
    positions = {walk: position_of(record, walk) for walk in walks if walk.cost}
    assert any(len(position.better) == 2 for position in positions.values())
    for walk, position in positions.items():
        assert walk.move != walk.best == position.better[0]
        assert position.played == [step.text for step in history[walk.step - 1 :][: len(position.played)]]


def test_a_wrong_second_half_is_named_at_its_own_step():
    wrong_steps = []

    def choose(match, start, turn):
        values = move_values(start, turn)
        worst, best = min(values, key=values.get), max(values, key=values.get)
        if len(turn.view.epervier.dice) == 1 and values[best] - values[worst] > 0.01:
            wrong_steps.append(len(match.history) + 1)
            return worst
        return best

    assert sorted(mistake.step for mistake in analyse_match(play(choose)).mistakes) == wrong_steps != []


def test_between_equal_players_luck_explains_most_of_the_score():
    unexplained, scores = [], []
    for seed in range(6):
        analysis = analyse_match(play(best_move, seed=seed))
        scores += analysis.points
        unexplained += [points - own for points, own in zip(analysis.points, analysis.luck, strict=True)]
    assert stdev(unexplained) < stdev(scores) / 2


@pytest.mark.parametrize("chance_of_fault", [0, 0.05])
def test_mean_luck_is_zero_for_random_play_and_with_faults(chance_of_fault):
    draws, lucks, forfeits = random.Random(1), [], 0

    def choose(match, start, turn):
        return None if draws.random() < chance_of_fault else draws.choice(turn.moves)

    for seed in range(16):
        record = play(choose, seed=seed, options={"max_turns": 8}, tolerated_faults=1)
        forfeits += len(record.result.forfeits)
        lucks += [sum(roll.luck) for roll in judge_rolls(record)]
    assert bool(forfeits) == bool(chance_of_fault)
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5
    assert stdev(lucks) > 0.02


def test_luck_follows_the_weights_of_the_outcomes():
    chance, values = Chance("weather", ["sun", "rain"], [3, 1]), {"sun": [1, 0], "rain": [5, -2]}
    assert [luck._luck_of(outcome, chance, values) for outcome in values] == [[-1, 0.5], [3, -1.5]]


def test_luck_by_role_adds_up_to_luck_by_seat():
    record = random_record(seats=3, options={"max_turns": 4})
    rules, rolls = record.scheduled.config.rules, judge_rolls(record)
    cells = dict(zip(rules.role_pairs, luck_by_role_pair(rolls, rules), strict=True))
    by_attacker = [sum(own for (attacker, _), own in cells.items() if attacker == seat) for seat in (1, 2, 3)]
    assert all(cells.values())
    assert by_attacker == pytest.approx(luck_by_seat(rolls, 3))


def test_the_referees_moves_are_not_judged_and_win_no_points():
    def choose(match, start, turn):
        return None if start.seat == 2 and len(match.history) > 20 else best_move(match, start, turn)

    record = play(choose)
    assert all(record.history[decision.step - 1].by is PlayedBy.BOT for decision in judge_decisions(record))
    result = replace(record.result, details=record.result.details | {"attacker_totals": [3, 5]})
    assert (result.forfeits, points_of(result)) == ((2,), [3, 0])


def known_losing_attacks(turn):
    """The attacks on a revealed piece that beats the attacker. A sniper risks nothing."""
    kinds = {piece.square: piece.kind for piece in turn.view.strategie.pieces}
    attacks = ((move, *map(kinds.get, move.split("x"))) for move in turn.moves if "x" in move)
    return [move for move, own, other in attacks if own != "sniper" and own in BEATS.get(other, ())]


@pytest.mark.long
@pytest.mark.parametrize("seed", [1])
def test_a_blunder_planted_in_the_strategie_experts_play_ranks_as_the_worst(seed):
    """The blunder is chosen without the evaluator: a piece attacks one that is known to beat it."""
    experts, planted = {}, []

    def choose(match, start, turn):
        if start.seat not in experts:
            experts[start.seat] = StrategieExpert("--effort", "1")
            respond(experts[start.seat], PlayResponse(match_start=start))
        move = respond(experts[start.seat], PlayResponse(turn=turn)).answer.move
        if planted and len(match.history) > planted[0] + 30:
            return None
        if not planted and (blunders := known_losing_attacks(turn)):
            planted.append(len(match.history) + 1)
            return blunders[0]
        return move

    record = play(choose, game="strategie", options={"mode": "quick"}, seed=seed)
    worst = analyse_match(record).mistakes[0]
    assert [worst.step] == planted
