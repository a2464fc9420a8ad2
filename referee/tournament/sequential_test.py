"""A sequential test of whether one bot is stronger than another, on pairs of matches that share a deal."""

from referee.analysis.luck import rounded
from referee.game.contract import Json, Rules
from referee.match.endings import commonest_first
from referee.stats import sequential
from referee.stats.estimate import Estimate
from referee.stats.leads import Leads
from referee.stats.repeats import Sample
from referee.tournament.pairs import Measure, Pair, largest_lead, win_margin
from referee.tournament.standings import PAYOFF_DIGITS
from referee.tournament.tally import Tally

_MOST_REPEATS = 50
"""After this many pairs in a row in which nothing varied, the test stops: more would tell nothing."""


class SequentialTest:
    """The evidence so far on whether the bot `new` is stronger than the bot `old`."""

    def __init__(
        self,
        rules: Rules,
        bots: tuple[str, str],
        by: Measure,
        elo0: float,
        elo1: float,
        max_pairs: int,
        model: sequential.EloModel = "logistic",
    ) -> None:
        self.new, self.old = bots
        self.by = by
        self.elo0, self.elo1 = elo0, elo1
        self.model = model
        self.max_pairs = max_pairs
        self.tally = Tally(rules, bots)
        self.pentanomial = [0] * 5
        self.leads = None if by == "wins" else Leads(largest_lead(by, rules))
        """None if the test is on wins."""
        self.played = 0
        self.verdict: str | None = None
        self._evidence = 0.0
        self._repeats_in_a_row = 0

    def add(self, pair: Pair, opening: str = "") -> None:
        self.played += 1
        self.tally.add_deal(pair.results, opening)
        if any(result.is_lost_by_all and {self.new, self.old} == set(result.bots) for result in pair.results):
            self._repeats_in_a_row += 1
        else:
            self._weigh(pair)
            is_repeat = all(self.tally.variety.only_repeats(result, opening) for result in pair.results)
            self._repeats_in_a_row = self._repeats_in_a_row + 1 if is_repeat else 0
        # Repeats only ever weaken the evidence, so they are looked at once it would be enough.
        if sequential.decision(self._evidence) is not None and sequential.decision(self.llr) is not None:
            self.verdict = "pass" if self.llr > 0 else "fail"
        elif self.played >= self.max_pairs or self._repeats_in_a_row >= _MOST_REPEATS:
            self.verdict = "inconclusive"

    @property
    def llr(self) -> float:
        """The log-likelihood ratio. Pairs in which nothing varied add nothing to it."""
        return self._evidence / self._sample.design_effect

    @property
    def pairs(self) -> int:
        """How many count: all but those in which both bots forfeited a match together."""
        return sum(self.pentanomial)

    @property
    def repeated_pairs(self) -> int:
        return self.tally.variety.repeated_matches // 2

    @property
    def faults(self) -> dict[str, int]:
        return {bot: row.faults.total() for bot, row in self.tally.rows.items() if row.faults}

    @property
    def elo(self) -> Estimate:
        """The new bot's lead in Elo. After a clean sweep, the value is the interval's one known end."""
        numbers = self.tally.numbers
        lead = self.tally.ratings().lead(numbers[self.new], numbers[self.old])
        if lead.bound and lead.interval:
            return lead._replace(value=lead.interval[0 if lead.bound == "lower" else 1])
        if lead.bound:
            return Estimate(lead.value)
        return Estimate.around(sequential.difference(self.pentanomial).elo, lead.margin)

    @property
    def elo_margin(self) -> float | None:
        return None if (elo := self.elo).bound else elo.margin

    @property
    def lead(self) -> Estimate:
        """The new bot's lead in what the test is on."""
        return self.leads.estimate(self._sample) if self.leads else self.elo

    def to_json(self) -> Json:
        counted, elo, margin = sequential.difference(self.pentanomial), self.elo, self.elo_margin
        return {
            "version": 1,
            "new": self.new,
            "old": self.old,
            "verdict": self.verdict or "inconclusive",
            "pairs": self.pairs,
            "repeated_pairs": self.repeated_pairs,
            "pentanomial": self.pentanomial,
            "score": round(counted.score, 4),
            "elo": round(elo.value, 2) + 0.0,
            "elo_margin": None if margin is None else round(margin, 2),
            "elo_bound": elo.bound,
            "nelo": round(counted.normalised_elo, 2) + 0.0,
            "los": round(sequential.superiority(self.pentanomial, self._sample), 4),
            "llr": round(self.llr, 3) + 0.0,
            "llr_bounds": [round(bound, 3) for bound in sequential.BOUNDS],
            "elo0": self.elo0,
            "elo1": self.elo1,
            "model": self.model,
            "faults": self.faults,
            "endings": commonest_first(self.tally.counts.endings),
            "by": self.by,
        } | self._lead_json()

    @property
    def _sample(self) -> Sample:
        return min(self.tally.samples(), key=lambda sample: sample.observations)

    def _weigh(self, pair: Pair) -> None:
        self.pentanomial[2 + sum(win_margin(result, (self.new, self.old)) for result in pair.results)] += 1
        if self.leads:
            self.leads.add(pair.margins, pair.luck)
            self._evidence = self.leads.log_likelihood_ratio(self.elo0, self.elo1)
        else:
            self._evidence = sequential.log_likelihood_ratio(
                self.pentanomial, self.elo0, self.elo1, self.model
            )

    def _lead_json(self) -> Json:
        if self.by == "wins":
            return {}
        lead = self.lead.rounded(PAYOFF_DIGITS)
        figures: Json = {"lead": lead.value, "lead_interval": lead.interval}
        if self.by == "points":
            return figures | {
                "points": rounded(lead.value),
                "points_margin": lead.margin and rounded(lead.margin),
            }
        payoff = self.tally.mean_payoffs().of(self.tally.numbers[self.new]).rounded(PAYOFF_DIGITS)
        return figures | {"payoff": payoff.value, "payoff_interval": payoff.interval}
