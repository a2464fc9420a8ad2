"""The live feed for spectators. It holds only the latest state, so a slow spectator just misses moves."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from functools import cached_property

import orjson

from referee.game.contract import Json
from referee.inputs.text import printable
from referee.report.exports.json_files import results_json
from referee.report.site.presenter import Presenter
from referee.runtime.live_updates import LiveUpdate
from referee.tournament.public_view import public_results
from referee.tournament.results import Results
from referee.v1.arena_pb2 import WatchResponse

_PERIOD_S = 0.25
_ABANDONED_S = 60
_MOST_SHOWN = 6


class LiveSnapshot:
    """The live matches at one moment. Each encoding is computed once and shared by all spectators."""

    def __init__(
        self,
        updates: list[LiveUpdate],
        standings_version: int,
        presenter: Presenter,
        published: Collection[str],
        playing: Sequence[str],
        final: int | None,
    ) -> None:
        self._updates = updates
        self._presenter = presenter
        self._published = published
        self._playing = playing
        self._final = final
        self._data = {"matches": [update.to_json() for update in updates], "edition": standings_version}

    @cached_property
    def json(self) -> bytes:
        """The message, with what the Live page draws added to it."""
        matches = [update.to_json() | {"page": self._for_page(update)} for update in self._updates]
        playing = [*map(printable, self._playing)]
        return orjson.dumps(self._data | {"matches": matches, "playing": playing, "final": self._final})

    def _for_page(self, update: LiveUpdate) -> Json:
        ((arm, view),) = update.view.items()
        events = [event[arm] for event in update.events]
        return {
            "bots": [*map(printable, update.bots)],
            "view": self._presenter.view(view),
            "events": events,
            "story": self._presenter.story(events, update.bots, view),
            "outcome": update.outcome,
            "hasReplay": update.id in self._published,
        }

    @cached_property
    def message(self) -> WatchResponse:
        return WatchResponse(**self._data)  # type: ignore[arg-type]


class LiveFeed:
    """The latest standings and matches, which spectators poll or watch.

    A match that is over stays on show until newer ones take its place.
    """

    def __init__(self, presenter: Presenter, is_published: Callable[[str], bool]) -> None:
        self.standings_version = 0
        self._results: Results | None = None
        self._public_standings = ""
        self._presenter = presenter
        self._is_published = is_published
        self._updates: dict[str, tuple[float, LiveUpdate]] = {}
        self._published: frozenset[str] = frozenset()
        self._playing: Sequence[str] = []
        self._final: int | None = None
        self._take_snapshot()

    def show(self, update: LiveUpdate) -> None:
        self._updates[update.id] = (time.monotonic(), update)
        if len(self._updates) > _MOST_SHOWN:
            del self._updates[min(self._updates, key=lambda match_id: self._updates[match_id][0])]
        self._take_snapshot()

    def refresh(self, playing: Sequence[str], final: int | None) -> None:
        """Note who is at a table or which final is being played, and drop matches that were cut short."""
        oldest = time.monotonic() - _ABANDONED_S
        kept = {
            key: (seen_at, update)
            for key, (seen_at, update) in self._updates.items()
            if update.outcome or (seen_at > oldest and {*update.bots} <= {*playing})
        }
        published = frozenset(key for key in kept if key in self._published or self._is_published(key))
        before = len(self._updates), self._published, self._playing, self._final
        if (len(kept), published, playing, final) != before:
            self._updates, self._published, self._playing, self._final = kept, published, playing, final
            self._take_snapshot()

    def post(self, results: Results) -> None:
        self._results = results
        self._public_standings = results_json(public_results(results))
        self.standings_version += 1
        self._take_snapshot()

    def standings(self, own: Collection[str]) -> str:
        """The results as JSON, for a reader who has those bots."""
        results = self._results
        if own and results and (results.marks or any(absent.bot in own for absent in results.not_entered)):
            return results_json(public_results(results, own))
        return self._public_standings

    async def watch(self) -> AsyncIterator[LiveSnapshot]:
        seen = None
        while True:
            if self.snapshot is not seen:
                yield (seen := self.snapshot)
            await asyncio.sleep(_PERIOD_S)

    def _take_snapshot(self) -> None:
        updates = [update for _, update in self._updates.values()]
        self.snapshot = LiveSnapshot(
            updates, self.standings_version, self._presenter, self._published, self._playing, self._final
        )
