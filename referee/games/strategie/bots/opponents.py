"""Stratégie's built-in `greedy`, `search` and `expert`, which are one search at three levels of skill."""

from referee.bots.budget import Budget
from referee.bots.search import SearchBot, Searcher
from referee.games.strategie.bots.search import PlanSearch, Skill
from referee.sdk import Bot, MatchStart, Turn

# Teachers set marks against `greedy` and `search`, so boldness and noise hold them to a steady strength.
# After any change, measure all three again with `benchmarks/opponents.py`.
GREEDY = Skill(sees_replies=False, plans_deepened=0, reads_clues=False, boldness=1.5, noise=0.5)
SEARCH = Skill(sees_replies=True, plans_deepened=3, reads_clues=True, boldness=1.5, noise=0.5)
EXPERT = Skill(sees_replies=True, plans_deepened=30, reads_clues=True)


class StrategieGreedy(Bot):
    """The built-in `greedy`. It ignores the clock, so a seed always gives the same match."""

    def on_match_start(self, match: MatchStart) -> None:
        self._search = PlanSearch(GREEDY, match, self.random)

    def choose(self, turn: Turn) -> str:
        return self._search.choose(turn, Budget(1))


class StrategieSearch(SearchBot):
    """The built-in `search`."""

    def new_searcher(self) -> Searcher:
        return PlanSearch(SEARCH, self.match, self.random)


class StrategieExpert(SearchBot):
    """The built-in `expert`."""

    def new_searcher(self) -> Searcher:
        return PlanSearch(EXPERT, self.match, self.random)
