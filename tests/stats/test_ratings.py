import math
import random
from itertools import combinations
from statistics import NormalDist

import pytest

from referee.stats.estimate import Estimate, student_t
from referee.stats.ratings import ELO_PER_LOGIT
from tests.support.tallies import AnyGame, result, tally_of

WIN, DRAW, LOSS = (1, 0), (0, 0), (0, 1)


def ratings_of(bots, matches):
    return tally_of(bots, (result(*match) for match in matches)).ratings()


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
                yield deal, seated, merits


@pytest.mark.long
@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_the_intervals_cover_the_truth_93_to_97_percent_of_the_time(seats):
    lots, elos, covered = random.Random(seats), [-120, -50, 0, 60, 110], []
    for _ in range(300):
        ratings = ratings_of(5, simulated(lots, elos, seats, 15))
        covered += [
            abs(ratings.of(bot).value - elo) <= ratings.of(bot).margin for bot, elo in enumerate(elos)
        ]
    assert 0.93 <= sum(covered) / len(covered) <= 0.97


def test_three_wins_in_four_is_191_elo():
    ratings = ratings_of(2, [(deal, (0, 1), WIN if deal % 4 else LOSS) for deal in range(4000)])
    assert ratings.lead(0, 1).value == pytest.approx(190.8, abs=0.3)
    assert ratings.lead(0, 1).is_above_zero
    assert ratings.lead(1, 0).is_below_zero


def test_deals_with_the_same_moves_all_count():
    """The wins are all alike and the losses all differ, as when one bot folds at once or else plays on."""
    matches = [(deal, (0, 1), WIN if deal % 4 else LOSS) for deal in range(400)]
    alike = [(*match, 0 if match[2] == WIN else 1 + match[0]) for match in matches]
    assert ratings_of(2, alike).of(0) == ratings_of(2, matches).of(0)


def test_there_is_no_interval_below_five_deals_or_if_nothing_varied():
    assert ratings_of(2, [(deal, (0, 1), WIN) for deal in range(4)]).of(0).interval is None
    assert ratings_of(2, [(deal, (0, 1), WIN) for deal in range(5)]).of(0).interval
    assert ratings_of(2, [(deal, (0, 1), WIN, 0) for deal in range(100)]).of(0).interval is None


def test_one_game_played_a_hundred_times_does_not_separate_two_bots_that_beat_all_the_others():
    repeated = [(deal, (0, 1), WIN, 0) for deal in range(100)]
    others = [(deal, (best, weak), WIN) for deal in range(100) for best in (0, 1) for weak in range(2, 8)]
    assert not ratings_of(8, repeated + others).lead(0, 1).is_above_zero
    assert ratings_of(8, [match[:3] for match in repeated] + others).lead(0, 1).is_above_zero


@pytest.mark.parametrize("deals", [10, 100, 1000])
def test_a_clean_sweep_gives_the_bound_that_two_unseen_losses_would(deals):
    ratings = ratings_of(2, [(deal, (0, 1), WIN) for deal in range(deals)])
    assert (ratings.of(0).bound, ratings.of(1).bound) == ("lower", "upper")
    assert ratings.lead(0, 1).interval[0] == pytest.approx(400 * math.log10(deals / 2), rel=0.06)


def test_level_results_still_leave_room_for_a_difference():
    level = ratings_of(2, [(deal, (0, 1), DRAW) for deal in range(20)]).lead(0, 1)
    assert level.value == 0
    assert 30 < level.margin < 60


def test_bots_that_never_played_or_never_met_give_no_false_certainty():
    assert ratings_of(2, []).of(0) == Estimate(0)
    apart = [(deal, pair, WIN if deal % 5 else LOSS) for deal in range(200) for pair in ((0, 1), (2, 3))]
    ratings = ratings_of(4, apart)
    assert (ratings.lead(0, 1).is_above_zero, ratings.lead(0, 3).is_above_zero) == (True, False)


class GameWithRoles(AnyGame):
    roles = ("attack", "defence")
    role_pairs = ((2, 1), (1, 2))

    def role_points(self, details):
        return details["grid"]


def test_attack_and_defence_are_told_apart_even_at_a_table_of_two():
    attack, defence, lots, results = [1, 0, -1], [0, -0.5, 0.5], random.Random(1), []
    for deal in range(300):
        for a, b in combinations(range(3), 2):
            grid = [4 + attack[y] - defence[x] + lots.gauss() for x, y in ((a, b), (b, a))]
            results.append(result(deal, (a, b), DRAW, details={"grid": grid}))
    for bot, own in enumerate(tally_of(3, results, GameWithRoles({}, 2)).strengths()):
        assert abs(own["attack"].value - attack[bot]) < 1.5 * own["attack"].margin < 0.2
        assert abs(own["defence"].value - defence[bot]) < 1.5 * own["defence"].margin < 0.2


def test_students_t():
    assert [student_t(n) for n in (4, 9, 30)] == pytest.approx([2.776, 2.262, 2.042], abs=0.001)
