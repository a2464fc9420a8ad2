"""Mean payoffs, plain and adjusted for who met whom."""

import json
import random
from itertools import combinations, permutations
from statistics import fmean

import pytest

from referee.game import Payoffs
from referee.tournament.tally import Tally
from tests.support.tallies import AnyGame, result, tally_of

SKILL = [2.0, 1.0, 0.0, -1.0, -2.0]
GAMES = {
    "zero-sum": lambda own, others: SKILL[own] - fmean(SKILL[other] for other in others),
    "cooperative": lambda own, others: SKILL[own] + sum(SKILL[other] for other in others),
    "general-sum": lambda own, others: SKILL[own] + sum(other % 2 for other in others),
}


def played(game, tables, lots, deals=1, noise=0.0):
    for deal in range(deals):
        for table in tables:
            payoffs = [GAMES[game](own, set(table) - {own}) + lots.gauss(0, noise) for own in table]
            yield result(deal, table, payoffs)


def against_the_field(game, bot, seats):
    others = set(range(len(SKILL))) - {bot}
    return fmean(GAMES[game](bot, table) for table in combinations(others, seats - 1))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seats", [2, 3])
def test_an_uneven_schedule_is_adjusted_to_what_a_round_robin_would_give(game, seats):
    tables = list(combinations(range(5), seats))
    tally = tally_of(5, played(game, tables[1:] + tables[1:3] * 4, random.Random(1)))
    due = [against_the_field(game, bot, seats) for bot in range(5)]
    assert list(tally.mean_payoffs(adjusted=True).fit.values) == pytest.approx(due)
    assert list(tally.mean_payoffs().fit.values) != pytest.approx(due, abs=0.1)


def test_after_a_full_round_robin_the_adjusted_payoffs_are_the_plain_ones():
    tally = tally_of(5, played("general-sum", list(permutations(range(5), 2)), random.Random(1), 8, noise=3))
    for bot in range(5):
        plain, adjusted = tally.mean_payoffs().of(bot), tally.mean_payoffs(adjusted=True).of(bot)
        assert (plain.value, *plain.interval) == pytest.approx((adjusted.value, *adjusted.interval))


@pytest.mark.long
def test_the_adjusted_intervals_cover_the_truth():
    lots, covered = random.Random(1), []
    tables = [(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4), (0, 1)]
    for _ in range(600):
        payoffs = tally_of(5, played("cooperative", tables, lots, 25, noise=3)).mean_payoffs(adjusted=True)
        intervals = [payoffs.of(bot).interval for bot in range(5)]
        covered += [
            low <= against_the_field("cooperative", bot, 2) <= high
            for bot, (low, high) in enumerate(intervals)
        ]
    assert 0.93 <= fmean(covered) <= 0.97


def test_groups_that_never_met_get_no_adjusted_interval():
    tally = tally_of(4, played("zero-sum", [(0, 1), (2, 3)], random.Random(1), 20, noise=1))
    assert tally.mean_payoffs().of(0).interval
    assert tally.mean_payoffs(adjusted=True).of(0).interval is None


def test_a_gauntlet_tells_the_other_bots_means_only_in_a_constant_sum_game():
    def have_intervals(kind):
        rules = AnyGame({}, 2)
        rules.payoffs = Payoffs(-10, 10, kind)
        results = played("zero-sum", [(0, 1), (0, 2), (0, 3)], random.Random(1), 20, noise=1)
        payoffs = tally_of(4, results, rules).mean_payoffs(adjusted=True)
        return [payoffs.of(bot).interval is not None for bot in range(4)]

    assert have_intervals("constant-sum") == [True] * 4
    assert have_intervals("general-sum") == [True, False, False, False]


def test_a_payoff_that_has_not_varied_yet_leaves_room_for_one_that_is_rare():
    payoffs = tally_of(2, (result(deal, (0, 1), (0.1, -0.1)) for deal in range(98))).mean_payoffs()
    assert payoffs.of(0).interval == pytest.approx((0.1 - 0.02 * 10.1, 0.1 + 0.02 * 9.9))
    assert not payoffs.lead(0, 1).is_above_zero


def test_tallies_of_parts_merge_to_the_tally_of_the_whole_even_through_json():
    results = list(played("general-sum", list(permutations(range(4), 3)), random.Random(1), 12, noise=2))
    results = [match for match in results if match.deal < 6 or "1" not in match.bots]
    whole = tally_of(4, results)
    merged = tally_of(4, [match for match in results if match.deal < 6])
    part = Tally(whole.rules, "023")
    for deal in range(6, 12):
        part.add_deal([match for match in results if match.deal == deal])
    merged.merge(Tally.from_json(whole.rules, json.loads(json.dumps(part.to_json()))))
    assert [row.score for row in merged.rows.values()] == [row.score for row in whole.rows.values()]
    for measure in Tally.ratings, Tally.mean_payoffs, lambda tally: tally.mean_payoffs(adjusted=True):
        for bot in range(4):
            assert measure(merged).of(bot).interval == pytest.approx(measure(whole).of(bot).interval)
