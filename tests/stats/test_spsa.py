"""The search, on simulated matches between bots whose strength is a known function of their values."""

import math
import random

import pytest

from referee.stats.sequential import score_of
from referee.stats.spsa import Range, Spsa

RANGES = {"tiny": Range(0.001, 0.003), "huge": Range(-1e6, 5e6)}


def bowl(*elo):
    return lambda gaps: -sum(steepness * gap**2 for steepness, gap in zip(elo, gaps, strict=True))


# Elo from the distances to the best values, then those values and the start, all as shares of the ranges.
SHAPES = {
    "gentle": (bowl(400, 400), (0.7, 0.3), (0.2, 0.8)),
    "steep": (bowl(3000, 3000), (0.7, 0.3), (0, 1)),
    "unequal": (bowl(3000, 400), (0.7, 0.3), (0.2, 0.8)),
    "near the ends": (bowl(600, 600), (0.88, 0.1), (0.1, 0.9)),
    "at the ends": (bowl(600, 600), (1, 0), (0, 1)),
    "already best": (bowl(400, 400), (0.6, 0.3), (0.6, 0.3)),
    "pointed": (lambda gaps: -300 * sum(map(abs, gaps)), (0.85, 0.2), (0.1, 0.9)),
    "flat far away": (lambda gaps: 400 * math.exp(bowl(5, 5)(gaps)), (0.75, 0.25), (0.2, 0.8)),
    "lopsided": (lambda gaps: -sum((1500 if g > 0 else 500) * g**2 for g in gaps), (0.6, 0.3), (0.2, 0.8)),
    "coupled": (lambda gaps: bowl(600, 600)(gaps) - 600 * math.prod(gaps), (0.7, 0.3), (0.2, 0.8)),
}


def search(shape, seed, pairs=2000, unit=1.0):
    elo, best, start = SHAPES[shape]
    values = {name: RANGES[name].value_at(share) for name, share in zip(RANGES, start, strict=True)}
    spsa, generator = Spsa(RANGES, values, pairs, str(seed)), random.Random(seed)

    def gaps(values):
        return [RANGES[name].share_of(values[name]) - share for name, share in zip(RANGES, best, strict=True)]

    def play(pair):
        plus, minus = map(gaps, spsa.opponents(pair))
        score = score_of(elo(plus) - elo(minus))
        return sum(unit if generator.random() < score else -unit for _ in range(2))

    while spsa.batch:
        spsa.update([play(pair) for pair in spsa.batch])
    return spsa, max(map(abs, gaps(spsa.best)))


@pytest.mark.parametrize("shape", SHAPES)
def test_two_parameters_come_within_a_tenth_of_their_ranges_in_2000_pairs(shape):
    assert search(shape, seed=0)[1] < 0.1


@pytest.mark.long
@pytest.mark.parametrize("shape", SHAPES)
def test_they_do_so_on_nearly_every_seed(shape):
    assert sum(search(shape, seed)[1] < 0.1 for seed in range(1, 16)) >= 14


def test_the_unit_of_the_results_does_not_matter():
    small, large = (search("gentle", 1, 200, unit)[0].best for unit in (0.001, 1000))
    assert small == pytest.approx(large)


def test_no_value_leaves_its_range_and_level_pairs_move_nothing():
    start = {"tiny": 0.001, "huge": 1234.56789}
    spsa, played = Spsa(RANGES, start, 101, "1"), []
    while spsa.batch:
        played += spsa.batch
        for values in (values for pair in spsa.batch for values in spsa.opponents(pair)):
            assert all(low <= values[name] <= high for name, (low, high, _) in RANGES.items())
        spsa.update([0] * len(spsa.batch))
    assert played == list(range(1, 102))
    assert spsa.best == start


def test_a_rounded_value_is_short_and_in_its_range():
    assert Range(0, 2).rounded(1.23456) == 1.235
    assert Range(0, 1e6).rounded(123456.7) == 123000
    assert Range(0.00001, 2).rounded(0.00002) == 0.00001


WHOLE_RANGES = [(0, 1), (-1, 1), (1, 4), (1, 8)]


@pytest.mark.parametrize(("low", "high"), [*WHOLE_RANGES, (0, 100)])
def test_a_whole_number_meets_both_neighbours_from_any_start_and_never_itself(low, high):
    for start in range(low, high + 1):
        spsa = Spsa({"n": Range(float(low), float(high), True)}, {"n": float(start)}, 2000, "1")
        pairs = [[values["n"] for values in spsa.opponents(pair)] for pair in spsa.batch]
        tried = {value for pair in pairs for value in pair}
        assert all(plus != minus for plus, minus in pairs)
        assert {start - 1, start + 1} & set(range(low, high + 1)) <= tried <= set(range(low, high + 1))


def whole_search(low, high, start, best, seed, pairs):
    """Each whole number further from the best costs 60 Elo."""
    spsa = Spsa({"n": Range(float(low), float(high), True)}, {"n": float(start)}, pairs, str(seed))
    generator = random.Random(seed)

    def play(pair):
        plus, minus = (-60 * abs(values["n"] - best) for values in spsa.opponents(pair))
        return sum(1 if generator.random() < score_of(plus - minus) else -1 for _ in range(2))

    while spsa.batch:
        spsa.update([play(pair) for pair in spsa.batch])
    return spsa.best["n"]


@pytest.mark.parametrize(("low", "high"), WHOLE_RANGES)
def test_the_best_whole_number_is_found_from_either_end(low, high):
    for start in (low, high):
        for best in range(low, high + 1):
            assert whole_search(low, high, start, best, seed=0, pairs=600) == best
