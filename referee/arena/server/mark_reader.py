"""Reads the marks that an arena has published for its ladder and for each final. They are private."""

import asyncio
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import orjson

from referee.report.exports.json_files import RESULTS
from referee.store.marking import MarkScheme
from referee.tournament.results import Mark


class Marks(NamedTuple):
    """The scheme that a ladder or a final was marked by, and each student's bot's mark."""

    scheme: MarkScheme
    by_bot: dict[str, Mark]

    def best_of(self, bots: Collection[str]) -> tuple[str, Mark] | None:
        marked = ((bot, self.by_bot[bot]) for bot in sorted(bots) if bot in self.by_bot)
        return max(marked, key=lambda pair: pair[1].total, default=None)


async def read_marks(folder: Path) -> Marks | None:
    """None if that results folder has no marks."""
    path = folder / RESULTS
    return await asyncio.to_thread(lambda: _read(path, path.stat().st_mtime_ns) if path.exists() else None)


@lru_cache(maxsize=16)
def _read(path: Path, changed_at_ns: int) -> Marks | None:
    """The time makes the cache read a file again once it has changed."""
    results = orjson.loads(path.read_bytes())
    if not results.get("marks"):
        return None
    marks = {row["bot"]: Mark.model_validate(row["mark"]) for row in results["standings"] if row.get("mark")}
    return Marks(MarkScheme(**results["marks"]), marks)
