"""Analyses an arena's matches when visitors ask, in another process, so that the server never waits."""

import asyncio
import logging
from pathlib import Path

from referee.analysis.match_analysis import analyse_match
from referee.report.site.analysis import analysis_script
from referee.store.record_lookup import load_record
from referee.tournament.public_view import public_record
from referee.workers.helper_process import Helper

log = logging.getLogger(__name__)

_MOST_KEPT = 500
_MOST_WAITING = 50


class Analyst:
    """Analyses one match at a time, and keeps the latest analyses."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._lock = asyncio.Lock()
        self._waiting = 0
        self._kept: dict[str, bytes] = {}

    async def script(self, folder: Path, match_id: str) -> bytes | None:
        """The script that shows the match's analysis, or None if it cannot be had now."""
        if match_id not in self._kept and self._waiting < _MOST_WAITING:
            self._waiting += 1
            try:
                async with self._lock:
                    if match_id not in self._kept and (
                        script := await _analyse(folder, match_id, self._language)
                    ):
                        self._kept[match_id] = script
                    if len(self._kept) > _MOST_KEPT:
                        del self._kept[next(iter(self._kept))]
            finally:
                self._waiting -= 1
        return self._kept.get(match_id)


async def _analyse(folder: Path, match_id: str, language: str) -> bytes | None:
    helper = Helper()
    try:
        return await asyncio.wrap_future(helper.call(_analysis_script, folder, match_id, language))
    except Exception as error:  # a game's evaluator may fail in any way
        log.error("match %s could not be analysed: %r", match_id, error)
        return None
    finally:
        await asyncio.to_thread(helper.kill)


def _analysis_script(folder: Path, match_id: str, language: str) -> bytes:
    record = public_record(load_record(folder, match_id))
    return analysis_script(analyse_match(record), record, language).encode()
