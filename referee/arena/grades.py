"""`referee grades`: each student's result in an arena's ladder, in one of its finals, or in a tournament."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from referee.arena.download_grades import download_sheet
from referee.arena.grade_sheet import Grade, GradeSheet
from referee.classroom.people import Matching, Person
from referee.inputs.errors import InputError
from referee.inputs.text import printable
from referee.inputs.values import quote
from referee.store.arena_state import ArenaState
from referee.store.database import DATABASE
from referee.store.entrants import REMOTE, Entrant, Entrants, Entry, ListedEntrant
from referee.store.finals import entries_of, finished_finals, stored_finals
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import LADDER, TournamentState
from referee.store.uploads import UploadOutcome, Uploads
from referee.tournament.results import Row
from referee.tournament.tabulate import tabulate

__all__ = ["GradeSheet", "grade_sheet", "latest_final", "resolve_folder"]

_NEVER_SUBMITTED = "never submitted"


def grade_sheet(folder: Path, final: int | None, students: Sequence[Person] | None = None) -> GradeSheet:
    """The grades of that final or, with None, of the ladder or of an ordinary tournament.

    `students` are the rows of a class list that the folder does not have.
    """
    with open_store(folder) as store, store.snapshot():
        state = TournamentState.find(store)
        if state and state.schedule.format != LADDER and not Entrants(store).listed():
            if final is not None:
                raise InputError(f"{folder}: holds {state.kind}, which has no finals")
            return download_sheet(store, students)
        entrants = Entrants(store)
        listed, versions, playing = entrants.listed(), entrants.versions(), entrants.playing()
        unchecked = {own.entrant: _unchecked_upload(Uploads(store), own.entrant) for own in listed}
        called = ArenaState(store).final_number
        if final is None:
            entries, standings = entrants.finalists(ArenaState(store).bots_in_final), _standings(store)
    if not listed:
        raise InputError(f"{folder}: nobody has been invited to this arena")
    if final is not None:
        with open_store(_folder_of_final(folder, final)) as store, store.snapshot():
            entries, standings = entries_of(store, versions), _standings(store)

    entered, submitted, active = _by_entrant(entries), _by_entrant(versions), _by_entrant(playing)
    grades = [
        _best(own, entered[own.entrant.id], standings)
        if entered[own.entrant.id]
        else Grade(
            own.entrant.name,
            own.columns,
            note=_why_absent(own, submitted[own.entrant.id], active[own.entrant.id]),
        )
        for own in listed
    ]
    grades = [_with_upload(grade, unchecked[own.entrant]) for own, grade in zip(listed, grades, strict=True)]
    notices = [f"{printable(entrant.name)}: {note}." for entrant, note in unchecked.items() if note]
    if called and called not in finished_finals(folder):
        notices.append(f"Final {called} has been called, and is not over.")
    sheet = GradeSheet("the ladder" if final is None else f"final {final}", grades, notices)
    return sheet if students is None else _with_list(sheet, listed, students)


def latest_final(folder: Path) -> int | None:
    return max(finished_finals(folder), default=None)


def resolve_folder(folder: Path) -> tuple[Path, int | None]:
    """For a final's own folder, its arena and its number. Any other folder has no number."""
    place = folder.resolve()
    if (place / DATABASE).is_file():
        for arena in place.parents[:2]:
            if (arena / DATABASE).is_file():
                with open_store(place) as store:
                    number = ArenaState(store).final_number
                if place.relative_to(arena).parts[0] in ("final", "finals") and number:
                    return arena, number
    return folder, None


def _folder_of_final(arena: Path, number: int) -> Path:
    finished = finished_finals(arena)
    if number in finished:
        return finished[number]
    problem = f"final {number} is not over" if number in stored_finals(arena) else f"has no final {number}"
    others = f"the finished ones are {', '.join(map(str, finished))}" if finished else "use --ladder"
    raise InputError(f"{arena}: {problem}; {others}")


def _standings(store: Store) -> dict[tuple[str, str], Row]:
    """The bots that have played, by name and hash."""
    rows = tabulate(store).standings if TournamentState.find(store) else []
    return {(row.bot, row.hash): row for row in rows if row.matches}


def _by_entrant(entries: Sequence[Entry]) -> defaultdict[int, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.entrant.id].append(entry)
    return grouped


def _best(own: ListedEntrant, entries: Sequence[Entry], standings: Mapping[tuple[str, str], Row]) -> Grade:
    rows = {version: standings.get((version.bot, version.hash)) for _, version in reversed(entries)}
    version, row = min(rows.items(), key=lambda pair: pair[1].rank if pair[1] else float("inf"))
    notes = {
        "has not played": row is None,
        f"best of {len(rows)} bots": row is not None and len(rows) > 1,
        "revoked since": own.is_revoked,
    }
    note = "; ".join(text for text, applies in notes.items() if applies)
    return Grade(own.entrant.name, own.columns, version.bot, version, row, note)


def _why_absent(own: ListedEntrant, submitted: Sequence[Entry], playing: Sequence[Entry]) -> str:
    if own.is_revoked:
        return "revoked"
    if not submitted:
        return _NEVER_SUBMITTED
    if all(version.hash == REMOTE for _, version in submitted):
        return f"{_NEVER_SUBMITTED}; only played remotely"
    return "not entered" if any(version.hash != REMOTE for _, version in playing) else "withdrawn"


def _unchecked_upload(uploads: Uploads, entrant: Entrant) -> str:
    """A note, if the entrant's latest upload has had no verdict of its own."""
    for upload in uploads.latest(entrant, 1):
        if upload.outcome is UploadOutcome.PENDING:
            return "an upload that arrived in time is not checked yet"
        if upload.was_lost:
            return "an upload that arrived in time was lost by the arena"
    return ""


def _with_upload(grade: Grade, upload_note: str) -> Grade:
    if not upload_note:
        return grade
    others = (part for part in grade.note.split("; ") if part not in ("", _NEVER_SUBMITTED))
    return replace(grade, note="; ".join([upload_note, *others]))


def _with_list(sheet: GradeSheet, listed: Sequence[ListedEntrant], students: Sequence[Person]) -> GradeSheet:
    by_person = {Person.of(own): grade for own, grade in zip(listed, sheet.grades, strict=True)}
    matching, grades = Matching(students, list(by_person)), []
    for student in students:
        if own := matching.pairs.get(student):
            grades.append(replace(by_person.pop(own), columns=student.columns))
        else:
            note = "not matched" if student in matching.doubts else "never invited"
            grades.append(Grade(student.name, student.columns, note=note))
    notices = [*sheet.notices, *(f"Not matched: {doubt}." for doubt in matching.doubts.values())]
    notices += (f"Not matched: the entrant {quote(own.name)} has no row in the list." for own in by_person)
    return GradeSheet(sheet.source, [*grades, *by_person.values()], notices)
