"""The organiser's table of entrants: where each one stands, and the search through them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from referee.arena.server.services import Services
from referee.inputs.values import fold
from referee.store.entrants import ListedEntrant, Version
from referee.store.teams import Teams
from referee.store.uploads import Upload, UploadOutcome

EntrantState = Literal["in", "withdrawn", "nothing", "revoked"]
FILTERS = ("in", "out", "refused", "extended", "revoked")


@dataclass(frozen=True)
class EntrantRow:
    """One entrant, with the bots, the uploads and the extension that it shares with its team."""

    listed: ListedEntrant
    team: str
    state: EntrantState
    playing: list[Version]
    finalists: list[Version]
    """After a final has begun, these may be earlier versions than those in `playing`."""
    refused: Upload | None
    """The latest upload, if it was refused."""
    extension: datetime | None

    def passes(self, name: str) -> bool:
        """Whether the filter with that name keeps this row. Any other name keeps every row."""
        return {
            "in": self.state == "in",
            "out": self.state in ("withdrawn", "nothing"),
            "refused": self.refused is not None,
            "extended": self.extension is not None,
            "revoked": self.state == "revoked",
        }.get(name, True)

    def mentions(self, search: str) -> bool:
        """Whether each word is in its name, its row of the class list or the name of one of its bots."""
        bots = (version.bot for version in (*self.playing, *self.finalists))
        texts = [fold(text) for text in (self.listed.entrant.name, *self.listed.columns.values(), *bots)]
        return all(any(fold(word) in text for text in texts) for word in search.split())


def entrant_rows(services: Services) -> list[EntrantRow]:
    entrants, teams, extensions = (
        services.entrants,
        Teams(services.store).names(),
        services.deadlines.extensions(),
    )
    playing, finalists = defaultdict(list), defaultdict(list)
    for entrant, version in entrants.playing():
        if not services.roster.is_left_out(version):
            playing[entrant].append(version)
    for entrant, version in services.finalists():
        finalists[entrant].append(version)
    submitters = {entrant for entrant, version in entrants.versions() if version.archive}

    def state_of(listed: ListedEntrant) -> EntrantState:
        if listed.is_revoked:
            return "revoked"
        if any(version.archive for version in playing[listed.entrant]):
            return "in"
        return "withdrawn" if listed.entrant in submitters else "nothing"

    rows = []
    for listed in entrants.listed():
        entrant = listed.entrant
        latest = services.submissions.uploads.latest(entrant, 1)
        rows.append(
            EntrantRow(
                listed,
                team=teams.get(entrant, ""),
                state=state_of(listed),
                playing=playing[entrant],
                finalists=finalists[entrant],
                refused=next((own for own in latest if own.outcome is UploadOutcome.REFUSED), None),
                extension=extensions.get(entrant.id),
            )
        )
    return rows
