"""Adds up the analyses of many matches, bot by bot."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.analysis.costs import Costs
from referee.analysis.decisions import Decision
from referee.analysis.luck import rounded
from referee.analysis.match_analysis import MatchAnalysis, lead
from referee.game.contract import Json, Rules
from referee.game.registry import find_game
from referee.stats.means import Moments


class Mistake(NamedTuple):
    """A decision that cost points, with where to find it."""

    match_id: str
    bot: str
    decision: Decision


@dataclass
class BotSummary:
    """One bot's totals. Its leads are over the mean of its opponents."""

    costs: Costs
    matches: int = 0
    lead: float = 0.0
    luck: float = 0.0
    """The part of `lead` that came from the dice."""
    by_situation: defaultdict[tuple[str, str], Moments] = field(default_factory=lambda: defaultdict(Moments))
    """The costs by role and phase."""

    def to_json(self) -> Json:
        losses = [
            {"role": role, "phase": phase, "decisions": own.count, "lost": rounded(own.total)}
            for (role, phase), own in sorted(self.by_situation.items())
        ]
        per_decision = self.costs.per_decision.rounded(4)
        return {
            "matches": self.matches,
            "decisions": self.costs.moments.count,
            "lost_per_decision": per_decision.value if self.costs.moments.count else None,
            "lost_per_decision_interval": per_decision.interval and list(per_decision.interval),
            "lead": rounded(self.lead),
            "luck": rounded(self.luck),
            "lost": losses,
        }


class Summary:
    """The totals and the worst moves of one bot, or of all the bots if none is named."""

    def __init__(self, rules: Rules, bot: str | None, most_mistakes: int) -> None:
        notable = find_game(rules.name).load_evaluator().notable_points
        self.bots: defaultdict[str, BotSummary] = defaultdict(lambda: BotSummary(Costs(notable)))
        self.worst: list[Mistake] = []
        """The worst first."""
        self.matches = 0
        self.rules = rules
        self._bot = bot
        self._most_mistakes = most_mistakes
        self._histories: set[int] = set()

    def add(self, analysis: MatchAnalysis) -> None:
        seated = analysis.result.bots
        counted = set(seated) if self._bot is None else {self._bot}
        self.matches += 1
        is_repeat = analysis.result.history_hash in self._histories
        self._histories.add(analysis.result.history_hash)
        for bot in counted:
            own, seat = self.bots[bot], seated.index(bot) + 1
            own.matches += 1
            own.costs.add_match(analysis.costs_of(bot), is_repeat)
            own.lead += lead(analysis.points, seat, self.rules)
            own.luck += lead(analysis.luck, seat, self.rules)
        mistakes = []
        for decision in analysis.decisions:
            if (bot := seated[decision.seat - 1]) in counted:
                self.bots[bot].by_situation[decision.role, decision.phase].add(decision.cost)
                if decision.cost:
                    mistakes.append(Mistake(analysis.result.id, bot, decision))
        self.worst = heapq.nlargest(
            self._most_mistakes, self.worst + mistakes, key=lambda mistake: mistake.decision.cost
        )
