"""Duels: the matches that decide whether a student's bot beats an opponent of `[marks]`.

The opponent fills every other seat, and all the students get the same deals. So no classmate can change a
duel. Duels are in the schedule, where they are verified and replayed, but they do not count in the standings.
"""

from collections.abc import Iterator, Sequence
from statistics import NormalDist, fmean

from referee.match.record import Result
from referee.stats.estimate import Estimate, margin_of_error
from referee.stats.means import Moments, mean_estimate
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.schedule import FIRST_DUEL_DEAL, Table, scheduler_of
from referee.tournament.variety import Variety

FIRST_STAGE_DEALS = 10


def is_duel(result: Result) -> bool:
    return result.deal >= FIRST_DUEL_DEAL


def deals_by_stage(max_deals: int) -> list[int]:
    """How many deals a close duel has had after each stage. Each stage doubles them."""
    deals = [FIRST_STAGE_DEALS]
    while deals[-1] < max_deals:
        deals.append(min(2 * deals[-1], max_deals))
    return deals


class Duel:
    """What the deals between one student's bot and one opponent add up to."""

    def __init__(self, state: TournamentState, bot: str, opponent: str) -> None:
        assert state.marking is not None
        payoffs = state.config.rules.payoffs if state.ranks_by_payoff else None
        self._bot, self._opponent = bot, opponent
        self._is_by_payoff = payoffs is not None
        self._largest_lead = payoffs.largest_lead if payoffs else 1
        self._stages = len(deals_by_stage(state.marking.scheme.max_deals))
        self._leads = Moments()
        self._variety = Variety()
        self._scheduler = scheduler_of(state)
        self.matches = 0

    def add_deal(self, results: Sequence[Result]) -> None:
        self._leads.add(fmean(map(self._lead_in, results)))
        self._variety.add_deal(results, self._scheduler.opening(results[0].deal))
        self.matches += len(results)

    @property
    def lead(self) -> float:
        """The bot's mean lead in a match: in payoff, or from -1 for a loss to 1 for a win."""
        return self._leads.mean

    @property
    def is_clear(self) -> bool:
        """Whether more deals are not needed to tell who is better."""
        if self._leads.count < FIRST_STAGE_DEALS:
            return False
        if all(table.repeated_matches for table in self._variety.tables.values()):  # nothing varies
            return True
        estimate = self._estimate()
        return estimate.is_above_zero or estimate.is_below_zero

    def _estimate(self) -> Estimate:
        """The interval is widened for the number of stages, since each stage is a chance to stop by luck."""
        leads, deals, quantile = self._leads, self._leads.count, NormalDist().inv_cdf
        widening = quantile(1 - 0.025 / self._stages) / quantile(1 - 0.025)
        sample, _ = self._variety.samples(dict.fromkeys((self._bot, self._opponent), deals))
        margin = margin_of_error(widening**2 * leads.variance / sample.observations, deals)
        possible = (-self._largest_lead, self._largest_lead)
        return mean_estimate(leads.mean, margin, leads, sample, possible)

    def _lead_in(self, result: Result) -> float:
        if self._is_by_payoff:
            return result.payoff_of(self._bot) - result.payoff_of(self._opponent)
        own = result.ranks[result.bots.index(self._bot)]
        others = (rank for bot, rank in zip(result.bots, result.ranks, strict=True) if bot == self._opponent)
        return fmean((own < rank) - (own > rank) for rank in others)


class Duels:
    """All the duels of a tournament. It has none if it has no marks."""

    def __init__(self, state: TournamentState) -> None:
        scheme = state.marking.scheme if state.marking else None
        self._scheduler = scheduler_of(state)
        self._bots = {bot.name: bot for bot in state.bots}
        self._deals_by_stage = deals_by_stage(scheme.max_deals) if scheme else [0]
        self._opponents = list(scheme.beats) if scheme else []
        self.by_pair = {
            (bot, opponent): Duel(state, bot, opponent)
            for bot in state.marked_bots
            for opponent in self._opponents
        }

    @property
    def fewest_matches(self) -> int:
        return self._matches_a_deal * self._deals_by_stage[0]

    @property
    def most_matches(self) -> int:
        return self._matches_a_deal * self._deals_by_stage[-1]

    def stages(self, store: Store) -> Iterator[list[Table]]:
        """Every duel plays the first stage. Each later stage has only those that are still close."""
        close, done = list(self.by_pair), 0
        for deals in self._deals_by_stage:
            if not close:
                return
            numbers = range(FIRST_DUEL_DEAL + done, FIRST_DUEL_DEAL + deals)
            yield [self._table(pair, numbers) for pair in close]
            for pair in close:
                for number in numbers:
                    matches = self._scheduler.matches(self._table(pair, range(number, number + 1)))
                    self.by_pair[pair].add_deal([store.result(match.key) for match in matches])
            close, done = [pair for pair in close if not self.by_pair[pair].is_clear], deals

    def add_deal(self, results: Sequence[Result]) -> None:
        """Add the matches of one deal, from every duel."""
        by_pair: dict[tuple[str, str], list[Result]] = {}
        for result in results:
            (bot,) = set(result.bots).difference(self._opponents)
            (opponent,) = set(result.bots) - {bot}
            by_pair.setdefault((bot, opponent), []).append(result)
        for pair, own in by_pair.items():
            self.by_pair[pair].add_deal(own)

    def _table(self, pair: tuple[str, str], deals: range) -> Table:
        bot, opponent = (self._bots[name] for name in pair)
        return Table((bot, *[opponent] * (self._sides - 1)), deals)

    @property
    def _sides(self) -> int:
        return max(self._scheduler.config.rules.sides)

    @property
    def _matches_a_deal(self) -> int:
        return len(self.by_pair) * self._sides
