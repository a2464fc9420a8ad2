import math
import random
from itertools import combinations, count
from statistics import NormalDist

import pytest

from referee.game.ranking import rank
from referee.stats.fit import student_t
from referee.stats.ratings import ELO_PER_LOGIT, Estimate, RatingData

TRACES = count(1 << 40, 7**20)


def rating_data(bots, matches, seats=2):
    filled = RatingData(bots, range(seats))
    for deal, table, ranks, *history_hash in matches:
        filled.add(deal, history_hash[0] if history_hash else hash(str(next(TRACES))), table, ranks)
    return filled


def simulated(lots, elos, seats, deals):
    """Gumbel noise makes each pair follow the Elo curve. Part of it is the deal's: by seat, and by bot."""
    cdf = NormalDist().cdf
    for deal in range(deals):
        by_seat, by_bot = ([lots.gauss() for _ in range(size)] for size in (seats, len(elos)))
        for table in combinations(range(len(elos)), seats):
            for turn in range(seats):
                seated = table[turn:] + table[:turn]
                luck = [
                    0.5 * by_seat[s] + 0.5 * by_bot[b] + 0.5**0.5 * lots.gauss() for s, b in enumerate(seated)
                ]
                merits = [
                    elos[b] / ELO_PER_LOGIT - math.log(-math.log(cdf(z)))
                    for b, z in zip(seated, luck, strict=True)
                ]
                yield deal, seated, rank(merits), lots.getrandbits(63)


@pytest.mark.long
@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_the_intervals_cover_the_truth_93_to_97_percent_of_the_time(seats):
    lots, elos, covered = random.Random(seats), [-120, -50, 0, 60, 110], []
    for _ in range(300):
        ratings = rating_data(5, simulated(lots, elos, seats, 15), seats).ratings()
        covered += [
            abs(ratings.of(bot).value - elo) <= ratings.of(bot).margin for bot, elo in enumerate(elos)
        ]
    assert 0.93 <= sum(covered) / len(covered) <= 0.97


def test_the_order_of_results_changes_nothing():
    lots = random.Random(1)
    matches = list(simulated(lots, [0, 50, 100, 0], 3, 8))
    first = rating_data(4, matches, 3).ratings()
    lots.shuffle(matches)
    assert (rating_data(4, matches, 3).ratings().fit.covariance == first.fit.covariance).all()


def test_three_wins_in_four_is_191_elo():
    ratings = rating_data(
        2, [(deal, (0, 1), (1, 2) if deal % 4 else (2, 1)) for deal in range(4000)]
    ).ratings()
    assert ratings.of(0).value - ratings.of(1).value == pytest.approx(190.8, abs=0.3)
    assert ratings.separated(0, 1)
    assert not ratings.separated(1, 0)


def test_there_is_no_interval_below_five_deals_and_identical_deals_count_once():
    def margin(deals, distinct):
        return (
            rating_data(2, [(d, (0, 1), (1, 2), d % distinct) for d in range(deals)]).ratings().of(0).margin
        )

    assert margin(4, 4) is margin(100, 4) is None
    assert margin(5, 5) == margin(100, 5) > 0


def test_degenerate_results_give_finite_numbers_and_no_false_certainty():
    assert rating_data(2, []).ratings().of(0) == Estimate(0, None)
    wins = rating_data(2, [(deal, (0, 1), (1, 2)) for deal in range(20)]).ratings().of(0)
    assert 200 < wins.value < 1000
    assert 100 < wins.margin < 1000
    assert rating_data(2, [(deal, (0, 1), (1, 1)) for deal in range(20)]).ratings().of(0).value == 0
    apart = [(d, pair, (1, 2) if d % 5 else (2, 1)) for d in range(200) for pair in ((0, 1), (2, 3))]
    ratings = rating_data(4, apart).ratings()
    assert (ratings.separated(0, 1), ratings.separated(0, 3)) == (True, False)


def test_attack_and_defence_are_told_apart_even_at_a_table_of_two():
    attack, defence, lots = [1, 0, -1], [0, -0.5, 0.5], random.Random(1)
    filled = RatingData(3, (1, 2))
    for deal in range(300):
        for a, b in combinations(range(3), 2):
            grid = [4 + attack[y] - defence[x] + lots.gauss() for x, y in ((a, b), (b, a))]
            filled.add(deal, lots.getrandbits(63), (a, b), (1, 1), grid)
    for bot, (scoring, conceding) in enumerate(filled.roles([(2, 1), (1, 2)])):
        assert abs(scoring.value - attack[bot]) < 1.5 * scoring.margin < 0.2
        assert abs(conceding.value - defence[bot]) < 1.5 * conceding.margin < 0.2


def test_students_t():
    assert [student_t(n) for n in (4, 9, 30)] == pytest.approx([2.776, 2.262, 2.042], abs=0.001)
