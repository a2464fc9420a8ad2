"""An entrant's list of matches: what each row shows, and the filter that chooses the rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from referee.inputs.values import fold
from referee.match.record import Result
from referee.store.entrants import Version
from referee.store.published_matches import PublishedMatch

OwnResult = Literal["won", "drew", "lost"]
RESULT_FILTERS = ("won", "drew", "lost", "fault")


class OwnMatch(NamedTuple):
    """A match as one of its players sees it in a list."""

    result: Result
    time: datetime | None
    versions: list[Version]
    """Those of the entrant's bots that played it."""
    own_result: OwnResult


@dataclass(frozen=True)
class OwnMatches:
    """An entrant's bots, and which of their matches it asks to see. An empty text asks for all."""

    bots: Collection[str]
    versions: Sequence[Version]
    """The oldest first."""
    version: str = ""
    """As `version_key` gives it."""
    opponent: str = ""
    """Any part of its name."""
    result: str = ""
    """One of `RESULT_FILTERS`."""

    def is_wanted(self, match: PublishedMatch) -> bool:
        result, row = match.result, self.row(match)
        if self.version and self.version not in map(version_key, row.versions):
            return False
        opponents = (bot for bot in result.bots if bot not in self.bots)
        if self.opponent and not any(fold(self.opponent) in fold(bot) for bot in opponents):
            return False
        if self.result == "fault":
            return any(result.bots[fault.seat - 1] in self.bots for fault in result.faults)
        return self.result in ("", row.own_result)

    def row(self, match: PublishedMatch) -> OwnMatch:
        """If two versions have the same files, a match is of the latest that had been submitted by then."""
        versions: dict[str, Version] = {}
        for version in self.versions:
            is_later = match.time is None or version.submitted_at > match.time
            if version.identity in match.bots and not (is_later and version.bot in versions):
                versions[version.bot] = version
        return OwnMatch(match.result, match.time, list(versions.values()), self._own_result(match.result))

    def _own_result(self, result: Result) -> OwnResult:
        best = min(rank for rank, bot in zip(result.ranks, result.bots, strict=True) if bot in self.bots)
        if best > 1:
            return "lost"
        return "drew" if set(result.ranks) == {1} else "won"


def version_key(version: Version) -> str:
    return f"{version.number} {version.bot}"
