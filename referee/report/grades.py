"""`referee grades`: each student's result in an arena's ladder, in one of its finals, or in a tournament."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from referee.classroom.grade_sheet import NEVER_SUBMITTED, Grade, GradeSheet
from referee.classroom.people import Person
from referee.inputs.errors import InputError, at_place
from referee.inputs.text import printable
from referee.report.tournament_grades import best_grade, tournament_sheet
from referee.store.arena_state import ArenaState
from referee.store.database import DATABASE
from referee.store.entrants import REMOTE, Entrant, Entrants, Version
from referee.store.finals import Roll, entries_of, finished_finals, load_roll, roll_of, stored_finals
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import LADDER, TournamentState
from referee.store.uploads import Upload, UploadOutcome, Uploads
from referee.tournament.results import Results, Row
from referee.tournament.tabulate import tabulate
from referee.translations.message import Message

_UPLOADS_READ = 1000
_UNCHECKED = "an upload that arrived in time is not checked yet"
_LOST = "an upload that arrived in time was lost by the arena"


def grade_sheet(folder: Path, final: int | None, rows: Sequence[Person] = ()) -> GradeSheet:
    """The grades of that final or, with None, of the ladder or of an ordinary tournament.

    `rows` are those of a class list that the grades will be matched with.
    """
    with open_store(folder) as store, store.snapshot():
        state, entrants = TournamentState.find(store), Entrants(store)
        if state and state.schedule.format != LADDER and not entrants.listed():
            if final is not None:
                raise InputError(f"{folder}: holds {state.kind}, which has no finals")
            return tournament_sheet(store, rows)
        listed, versions, roll = entrants.listed(), entrants.versions(), roll_of(entrants)
        playing = {entrant for entrant, version in entrants.playing() if version.hash != REMOTE}
        uploads = {own.entrant: Uploads(store).latest(own.entrant, _UPLOADS_READ) for own in listed}
        called = ArenaState(store).final_number
        if final is None:
            entries, results = entrants.counted_on_ladder(), _results(store)
    if not listed:
        raise InputError(at_place(str(folder), Message("entrants.none_invited")))
    if final is not None:
        place = _folder_of_final(folder, final)
        with open_store(folder) as arena, open_store(place) as store, store.snapshot():
            entries, results = entries_of(store, versions), _results(store)
            if kept := load_roll(store, arena):
                roll, playing = kept, set()
                uploads = {
                    own: [one for one in sent if one.time <= kept.time] for own, sent in uploads.items()
                }

    entered = defaultdict[Entrant, list[Version]](list)
    for entrant, version in entries:
        entered[entrant].append(version)
    standings = {(row.bot, row.hash): row for row in results.standings} if results else {}
    excluded = {own.bot: own.cause for own in results.not_entered} if results else {}
    grades, notices = [], list[str]()
    for own in listed:
        if entered[own.entrant]:
            grade = _result(Person.of(own), entered[own.entrant], standings, excluded)
            grade = replace(grade, notes=[*grade.notes, "revoked since"]) if own.is_revoked else grade
        else:
            grade = _absence(Person.of(own), own.entrant, roll, own.entrant in playing)
        grades.append(grade := _with_latest_upload(grade, uploads[own.entrant]))
        notices += (
            f"{printable(own.entrant.name)}: {note}." for note in grade.notes if note in (_UNCHECKED, _LOST)
        )
    unfinished = ""
    if called and called not in finished_finals(folder):
        notices.append(f"Final {called} has been called, and is not over.")
        unfinished = f"final {called} is not over; wait for it, or choose with --ladder or --final N"
    highest_mark = results.marks.most if results and results.marks else None
    source = "the ladder" if final is None else f"final {final}"
    return GradeSheet(source, grades, notices, highest_mark, has_invitations=True, unfinished=unfinished)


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
    if number in stored_finals(arena):
        problem = Message("finals.not_over", number=number)
    else:
        problem = Message("finals.no_such_final", number=number)
    numbers = ", ".join(map(str, finished))
    advice = Message("finals.finished_ones", numbers=numbers) if finished else Message("finals.use_ladder")
    raise InputError(at_place(str(arena), Message("general.with_advice", problem=problem, advice=advice)))


def _results(store: Store) -> Results | None:
    return tabulate(store) if TournamentState.find(store) else None


def _result(
    person: Person,
    versions: Sequence[Version],
    standings: Mapping[tuple[str, str], Row],
    excluded: Mapping[str, str],
) -> Grade:
    """The grade of an entrant whose bots count."""
    if rows := [standings[own.bot, own.hash] for own in versions if (own.bot, own.hash) in standings]:
        grade = best_grade(person, rows)
        return replace(grade, version=next(own for own in versions if own.bot == grade.bot))
    latest = versions[-1]
    cause = excluded.get(latest.bot, "").partition("\n")[0]
    return Grade(person, latest.bot, latest, notes=[f"not entered: {cause}" if cause else "has not played"])


def _absence(person: Person, entrant: Entrant, roll: Roll, has_bot: bool) -> Grade:
    """The grade of an entrant with no bot that counts."""
    if entrant.id not in roll.invited:
        return Grade(person, notes=["invited after this final"])
    if entrant.id in roll.revoked:
        return Grade(person, notes=["revoked"])
    if entrant.id in roll.submitted:
        return Grade(person, notes=["not entered" if has_bot else "withdrawn"])
    remote = ["only played remotely"] if entrant.id in roll.connected else []
    return Grade(person, mark=0, notes=[NEVER_SUBMITTED, *remote])


def _with_latest_upload(grade: Grade, uploads: Sequence[Upload]) -> Grade:
    """The grade with a note if the latest upload was not accepted. The arena's failure earns no zero."""
    if not uploads or uploads[0].outcome is UploadOutcome.ACCEPTED:
        return grade
    upload, others = uploads[0], [note for note in grade.notes if note != NEVER_SUBMITTED]
    if upload.outcome is UploadOutcome.PENDING or upload.was_lost:
        mark = grade.mark if grade.bot else None
        return replace(grade, mark=mark, notes=[_LOST if upload.was_lost else _UNCHECKED, *others])
    time, cause = upload.time.astimezone(UTC), upload.problem.partition("\n")[0]
    return replace(grade, notes=[f"upload refused at {time:%Y-%m-%d %H:%M} UTC: {cause}", *others])
