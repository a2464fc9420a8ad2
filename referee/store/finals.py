"""An arena's finals. Each has a numbered folder, and `final` is a copy of the latest that is over."""

import csv
import shutil
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from referee.store.arena_state import ArenaState
from referee.store.database import DATABASE
from referee.store.entrants import REMOTE, Entrant, Entrants, Entry, ListedEntrant, Version
from referee.store.opening import open_store
from referee.store.run_history import load_rating_history
from referee.store.store import Store
from referee.store.tournament_state import TournamentState

FINAL, FINALS, GRADES = "final", "finals", "grades.csv"
_ENTRIES, _ROLL = "final_entries", "final_roll"


class Roll(NamedTuple):
    """The entrants as they stood at one time, by id. A final keeps one, so that its grades never change."""

    time: datetime
    invited: set[int]
    revoked: set[int]
    submitted: set[int]
    """Those with an accepted upload, of their own or of their team."""
    connected: set[int]
    """Those who have played with a remote bot."""


def roll_of(entrants: Entrants) -> Roll:
    return _roll(datetime.now(UTC), entrants.listed(), entrants.versions())


def _roll(time: datetime, listed: Sequence[ListedEntrant], versions: Sequence[Entry]) -> Roll:
    return Roll(
        time,
        invited={own.entrant.id for own in listed},
        revoked={own.entrant.id for own in listed if own.is_revoked},
        submitted={entrant.id for entrant, version in versions if version.hash != REMOTE},
        connected={entrant.id for entrant, version in versions if version.hash == REMOTE},
    )


def save_roll(final: Store, roll: Roll) -> None:
    groups = roll.invited, roll.revoked, roll.submitted, roll.connected
    final.set_metadata(_ROLL, [roll.time.isoformat(), *map(sorted, groups)])


def load_roll(final: Store, arena: Store) -> Roll | None:
    """None for a final that has neither a roll nor its grades, as release 0.1.0 left it."""
    if (stored := final.metadata(_ROLL)) is None:
        return _roll_from_grades(final, Entrants(arena)) if (final.folder / GRADES).is_file() else None
    time, invited, revoked, submitted, connected, *_ = stored
    return Roll(datetime.fromisoformat(time), set(invited), set(revoked), set(submitted), set(connected))


def _roll_from_grades(final: Store, entrants: Entrants) -> Roll:
    """Release 0.2.0 kept no roll. Its grades have a row for each entrant, in the order of the invitations."""
    with (final.folder / GRADES).open(encoding="utf-8", errors="replace", newline="") as file:
        rows = list(csv.reader(file))[1:]
    ended_at = next((own.time for own in load_rating_history(final, 1)), datetime.now(UTC))
    in_time = [own for own in entrants.versions() if own.version.submitted_at <= ended_at]
    return _roll(ended_at, entrants.listed()[: len(rows)], in_time)


def final_folder(arena: Path, number: int) -> Path:
    return arena / FINALS / str(number)


def stored_finals(arena: Path) -> dict[int, Path]:
    """The folder of each final that has begun, in order. Release 0.1.0 kept only `final`."""
    folders = (path.parent for path in (arena / FINALS).glob(f"*/{DATABASE}"))
    found = {int(folder.name): folder for folder in folders if folder.name.isdecimal()}
    if number := _number_in(arena / FINAL):
        found.setdefault(number, arena / FINAL)
    return dict(sorted(found.items()))


def finished_finals(arena: Path) -> dict[int, Path]:
    return {number: folder for number, folder in stored_finals(arena).items() if _is_over(folder)}


def number_old_final(arena: Path) -> None:
    """Give a final of release 0.1.0 its numbered folder, so that the next final cannot replace it."""
    for number, folder in stored_finals(arena).items():
        if folder != final_folder(arena, number):
            _copy(folder, final_folder(arena, number))


def copy_latest_final(arena: Path) -> None:
    """Make `final` a copy of the latest final that is over.

    A final's grades are written last, so a copy that lacks them was made too early, and is made again.
    """
    if finished := finished_finals(arena):
        latest = max(finished)
        if _number_in(arena / FINAL) != latest or not (arena / FINAL / GRADES).is_file():
            _copy(finished[latest], arena / FINAL)


def save_entries(final: Store, entries: Sequence[Entry]) -> None:
    """Note whose bots a final has. Nothing that happens to the entrants later changes that."""
    stored = [[*entrant, *version[:4], version.submitted_at.isoformat()] for entrant, version in entries]
    final.set_metadata(_ENTRIES, stored)


def load_entries(final: Store) -> list[Entry] | None:
    """None for a final of release 0.1.0, which did not note them."""
    if (stored := final.metadata(_ENTRIES)) is None:
        return None
    return [
        Entry(Entrant(entrant, name), Version(bot, number, content, archive, datetime.fromisoformat(time)))
        for entrant, name, bot, number, content, archive, time, *_ in stored
    ]


def entries_of(final: Store, versions: Sequence[Entry]) -> list[Entry]:
    """Whose bots a final has. If it did not note them, they are looked up among the arena's `versions`."""
    if (entries := load_entries(final)) is not None:
        return entries
    by_identity = {entry.version.identity: entry for entry in versions}
    return [by_identity[bot] for bot in TournamentState.load(final).bots if bot in by_identity]


def _number_in(folder: Path) -> int | None:
    if not (folder / DATABASE).is_file():
        return None
    with open_store(folder) as store:
        return ArenaState(store).final_number


def _is_over(folder: Path) -> bool:
    with open_store(folder) as store:
        state = TournamentState.find(store)
    return state is not None and state.complete


def _copy(source: Path, target: Path) -> None:
    """The target is whole or absent, whenever the process is killed."""
    draft, old = target.with_name(f".{target.name}.part"), target.with_name(f".{target.name}.old")
    for leftover in draft, old:
        shutil.rmtree(leftover, ignore_errors=True)
    shutil.copytree(source, draft, ignore=shutil.ignore_patterns(f"{DATABASE}*", ".lock"))
    with open_store(source) as store:
        store.db.execute("VACUUM INTO ?", (str(draft / DATABASE),))  # safe while others read the source
    if target.exists():
        target.rename(old)
    draft.rename(target)
    shutil.rmtree(old, ignore_errors=True)
