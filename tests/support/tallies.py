"""Made-up results, and what they add up to."""

from itertools import count

from referee.game import Payoffs, Rules
from referee.game.ranking import rank
from referee.match.record import Result, ThinkingTime
from referee.tournament.pairs import Pair
from referee.tournament.sequential_test import SequentialTest
from referee.tournament.tally import Tally, by_deal

_HASHES = count()


class AnyGame(Rules):
    name = "any"
    payoffs = Payoffs(-10, 10)

    def start(self):
        raise AssertionError("it is never played")


def result(deal, bots, payoffs, moves=None, details=None):
    """The highest payoff ranks first. Without `moves`, the match is like no other."""
    return Result(
        *("id", deal, "any", tuple(map(str, bots)), tuple(rank(payoffs)), details or {}, 0, (), ()),
        history_hash=next(_HASHES) if moves is None else hash((tuple(bots), moves)),
        thinking=(ThinkingTime(0, 0, 0),) * len(bots),
        payoffs=tuple(payoffs),
    )


def tally_of(bots, results, rules=None):
    """The bots are named by their numbers."""
    results = list(results)
    tally = Tally(rules or AnyGame({}, len(results[0].bots) if results else 2), map(str, range(bots)))
    for deal in by_deal(results):
        tally.add_deal(deal)
    return tally


def compared(pentanomial, elo0=0, elo1=20, model="logistic"):
    """The test of `mine` against `greedy`, after pairs with these totals."""
    test = SequentialTest(AnyGame({}, 2), ("mine", "greedy"), "wins", elo0, elo1, 10**6, model)
    for margins, pairs in zip([(-1, -1), (-1, 0), (1, -1), (1, 0), (1, 1)], pentanomial, strict=True):
        for _ in range(pairs):
            test.add(Pair(tuple(result(0, ("mine", "greedy"), (own, 0)) for own in margins), margins))
    return test
