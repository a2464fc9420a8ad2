"""What a site takes from `analysis.db`: which matches are analysed, and each bot's worst moves in them."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from referee.analysis.cache import CACHE
from referee.analysis.folder import FolderAnalysis, open_analysis
from referee.analysis.match_analysis import MatchAnalysis
from referee.analysis.summary import Mistake
from referee.game.registry import find_game
from referee.match.record import Record, Result
from referee.match.replay import states
from referee.report.site.presenter import presenter_of
from referee.store.store import Store

MOST_WORST_MOVES = 5


class WorstMove(NamedTuple):
    """A mistake as a bot's page shows it, with both moves in words."""

    match: str
    step: int
    seats: str
    """The bot's seats in that match, as an address of the viewer names them."""
    move: str
    best: str
    cost: float


class AnalysedMatches:
    """The analyses that are already made. With no `analysis`, there are none."""

    def __init__(self, analysis: FolderAnalysis | None = None, most_ids: int = 0) -> None:
        self.counts: Counter[str] = Counter()
        """How many of each bot's matches are analysed."""
        self.worst: defaultdict[str, list[Mistake]] = defaultdict(list)
        self.first_ids: list[str] = []
        """The first `most_ids` analysed matches."""
        self.requested_ids = analysis.requested_ids() if analysis else []
        self._analysis = analysis
        self._most_ids = most_ids

    def of(self, result: Result) -> MatchAnalysis | None:
        return self._analysis.find(result) if self._analysis else None

    def add(self, result: Result) -> None:
        if not (analysis := self.of(result)):
            return
        if len(self.first_ids) < self._most_ids:
            self.first_ids.append(result.id)
        mistakes = analysis.mistakes
        for bot in set(result.bots):
            self.counts[bot] += 1
            own = (Mistake(result.id, bot, move) for move in mistakes if result.bots[move.seat - 1] == bot)
            self.worst[bot] = heapq.nlargest(
                MOST_WORST_MOVES,
                chain(self.worst[bot], islice(own, MOST_WORST_MOVES)),
                key=lambda mistake: mistake.decision.cost,
            )

    def ids_of_worst_moves(self) -> list[str]:
        """The match of each bot's worst move, then of each bot's second worst, and so on."""
        turns = zip_longest(*(self.worst[bot] for bot in sorted(self.worst)))
        return [mistake.match_id for mistake in chain.from_iterable(turns) if mistake]


@contextmanager
def open_analysed_matches(store: Store, game: str, most_ids: int) -> Iterator[AnalysedMatches]:
    """It analyses nothing, and makes no `analysis.db`."""
    if (store.folder / CACHE).exists() and find_game(game).evaluator:
        with open_analysis(store) as analysis:
            yield AnalysedMatches(analysis, most_ids)
    else:
        yield AnalysedMatches()


def in_words(mistake: Mistake, record: Record, language: str) -> WorstMove:
    game, decision = record.result.game, mistake.decision
    _, state = next(islice(states(record), decision.step - 1, None))
    view = find_game(game).encoder.view(state.observe(decision.seat).view)
    move, best = (presenter_of(game, language).label(text, view) for text in (decision.move, decision.best))
    seats = ",".join(str(seat) for seat, bot in enumerate(record.result.bots, 1) if bot == mistake.bot)
    return WorstMove(mistake.match_id, decision.step, seats, move, best, decision.cost)
