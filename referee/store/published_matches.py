"""Access to an arena's published matches, with the logs that a reader may not see removed."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.record import Record, Result
from referee.match.scheduled import BotId
from referee.store.store import Store


class PublishedMatches:
    """The matches of an arena that are public, because their deals will not be played again."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, keys: Iterable[bytes]) -> None:
        self._store.db.executemany(
            "INSERT OR IGNORE INTO published (key) VALUES (?)", ((key,) for key in keys)
        )

    def replace_by_schedule(self) -> None:
        """Publish exactly the scheduled matches.

        A final does this once it is over, since all its tables share their deals.
        """
        with self._store.transaction():
            self._store.db.execute("DELETE FROM published")
            self.add(self._store.schedule())

    def reschedule(self, bots: Collection[BotId], config: MatchConfig) -> Counter[tuple[BotId, ...]]:
        """Make the schedule the published matches that these bots played under this config.

        Returns the number of matches for each seating.
        """
        present, seatings, keys = set(bots), Counter[tuple[BotId, ...]](), []
        for _, key, seating, own_config in self._store.published():
            if own_config.digest == config.digest and present.issuperset(seating):
                seatings[seating] += 1
                keys.append(key)
        self._store.cut_schedule(0)
        self._store.extend_schedule(keys)
        return seatings

    def page(self, names: Collection[str] | None, before: int, most: int) -> tuple[list[Result], int]:
        """One page of results, latest first and without logs, and the position of the next page or 0."""
        found: list[Result] = []
        for position, key, seating, _ in self._store.published(before):
            if len(found) == most:
                return found, position + 1
            if names is None or any(bot.name in names for bot in seating):
                found.append(_without_logs(self._store.result(key), ()))
        return found, 0

    def record(self, match_id: str, own: Collection[str] = ()) -> Record | None:
        """The record of a published match, or None. Only the bots named in `own` keep their logs."""
        try:
            record = self._store.find(match_id) if len(match_id) == 12 else None
        except InputError:
            return None
        query = "SELECT 1 FROM published WHERE key = ?"
        if record is None or not self._store.db.execute(query, (record.scheduled.key,)).fetchone():
            return None
        logs = tuple(entry for entry in record.logs if record.result.bots[entry.seat - 1] in own)
        annotations = {
            step: said
            for step, said in record.annotations.items()
            if record.result.bots[record.history[step].seat - 1] in own
        }
        return replace(record, result=_without_logs(record.result, own), logs=logs, annotations=annotations)


def _without_logs(result: Result, own: Collection[str]) -> Result:
    faults = (
        fault if result.bots[fault.seat - 1] in own else replace(fault, stderr="") for fault in result.faults
    )
    return replace(result, faults=tuple(faults))
