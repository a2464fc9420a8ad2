"""`referee export`: finds the matches that a user names, and writes them or their decisions to a file."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from referee.game.file_formats import MatchFormat, formats_of
from referee.game.registry import find_game
from referee.inputs.errors import InputError, MachineError, located, refusing_long_names
from referee.inputs.values import one_of
from referee.match.record import Record, Result
from referee.report.exports.decision_files import writer_for
from referee.report.exports.decisions import SeatResult, decision_rows, outcome_of
from referee.report.exports.json_files import MATCHES
from referee.report.exports.played_matches import played_match
from referee.report.exports.tables import STANDINGS_CSV
from referee.report.files import replacing
from referee.store.database import DATABASE
from referee.store.opening import open_store
from referee.store.record_lookup import load_record
from referee.store.store import Store
from referee.store.tournament_state import FolderKind, TournamentState
from referee.tournament.public_view import public_record

Row = TypeVar("Row")


@dataclass
class Exported:
    """How much has been written."""

    matches: int = 0
    decisions: int = 0


class _FoundMatch(NamedTuple):
    """What the filters need to know of a match. Only a match that passes them is loaded, which is slow."""

    result: Result
    sides: Sequence[int]
    load: Callable[[], Record]


class _Source(NamedTuple):
    """The matches of a record or a folder, read one at a time."""

    bots: Sequence[str]
    size: int
    matches: Iterable[_FoundMatch]
    game: str
    name: str = ""
    shows_logs: bool = True


def export_to(
    path: Path,
    target: Path,
    bots: Collection[str],
    outcomes: Collection[SeatResult],
    on_progress: Callable[[int, int], None],
) -> Exported:
    """Write the decisions of the seats that had one of `bots` and one of `outcomes`. Empty means any.

    A format of the game's own gets the whole of each match with such a seat. The target is replaced only
    once the new file is whole.
    """
    with located(f"--to {target}: "):
        write_rows = writer_for(target)
        _check_target(path, target)
    exported = Exported()
    with _open_source(path) as source:
        names = {_known_bot(bot, source.bots) for bot in bots}

        def chosen() -> Iterator[tuple[Record, list[int]]]:
            for done, match in enumerate(source.matches):
                on_progress(done, source.size)
                if seats := _chosen_seats(match, names, outcomes):
                    yield match.load(), seats
            on_progress(source.size, source.size)

        if write_rows:
            with _writing_whole(target) as draft:
                write_rows(draft, _rows(chosen(), decision_rows, exported))
        elif target.suffix.lower() == ".npz":
            from referee.report.exports.arrays import array_rows, write_arrays  # it loads protobuf

            with _writing_whole(target) as draft:
                write_arrays(draft, _rows(chosen(), array_rows, exported))
        else:
            match_format = _match_format(source.game, target)
            with _writing_whole(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
                for record, _ in chosen():
                    shown = record if source.shows_logs else public_record(record)
                    file.write(match_format.write_match(played_match(shown, source.name)))
                    exported.matches += 1
                    exported.decisions += record.result.decisions
    return exported


def _rows(
    chosen: Iterable[tuple[Record, list[int]]],
    rows_of: Callable[[Record, list[int]], Iterable[Row]],
    exported: Exported,
) -> Iterator[Row]:
    for record, seats in chosen:
        before = exported.decisions
        for row in rows_of(record, seats):
            exported.decisions += 1
            yield row
        if exported.decisions > before:
            exported.matches += 1


def _match_format(game: str, target: Path) -> MatchFormat:
    formats = [known for known in formats_of(find_game(game)) if isinstance(known, MatchFormat)]
    for known in formats:
        if target.suffix.lower() in known.suffixes:
            return known
    own = "".join(f"{known.suffixes[0]}, " for known in formats)
    arrays = ", or in .npz for arrays" if find_game(game).array_encoding else ""
    raise InputError(f"--to {target}: for {game}, the name must end in {own}.jsonl, .csv or .parquet{arrays}")


def _check_target(path: Path, target: Path) -> None:
    if target.resolve() == path.resolve():
        raise InputError("is the record to export; give another name")
    if target.name.lower() in (MATCHES, STANDINGS_CSV) and target.with_name(DATABASE).exists():
        raise InputError("is one of the results folder's own files; give another name")


@contextmanager
def _writing_whole(target: Path) -> Iterator[Path]:
    try:
        with refusing_long_names():
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as draft:
                yield draft
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"--to {target}: {target.parent} is not a folder") from None
    except PermissionError as error:
        raise InputError(f"--to {target}: cannot be written: {error.strerror}") from None
    except OSError as error:
        raise MachineError(f"{target}: {error.strerror or error}; the file was not changed") from None


def _known_bot(given: str, bots: Sequence[str]) -> str:
    with located("--bot: "):
        if not bots:
            raise InputError("no bot has played there yet")
        return one_of(given, bots)


def _chosen_seats(match: _FoundMatch, bots: Collection[str], outcomes: Collection[SeatResult]) -> list[int]:
    return [
        seat
        for seat, bot in enumerate(match.result.bots, 1)
        if (not bots or bot in bots)
        and (not outcomes or outcome_of(match.result, match.sides, seat) in outcomes)
    ]


@contextmanager
def _open_source(path: Path) -> Iterator[_Source]:
    if not path.is_dir():
        record = load_record(path)
        match = _FoundMatch(record.result, record.scheduled.config.rules.sides, lambda: record)
        yield _Source(list(dict.fromkeys(record.result.bots)), 1, [match], record.result.game)
        return
    with open_store(path) as store, store.snapshot():
        state = TournamentState.load(store)
        yield _published(store, state) if state.kind is FolderKind.ARENA else _scheduled(store, state)


def _scheduled(store: Store, state: TournamentState) -> _Source:
    sides = state.config.rules.sides
    matches = (_FoundMatch(result, sides, partial(store.find, result.id)) for result in store.results())
    bots = [bot.name for bot in state.bots]
    return _Source(bots, store.played(), matches, state.config.rules.name, state.name, state.site.logs)


def _published(store: Store, state: TournamentState) -> _Source:
    """An arena's schedule leaves out the matches of earlier versions of its bots, so it is not used here."""
    names, size = {bot.name for bot in state.bots}, 0
    for _, _, seating, _ in store.published():
        names.update(bot.name for bot in seating)
        size += 1
    matches = (
        _FoundMatch(store.result(key), config.rules.sides, partial(store.find, key.hex()))
        for _, key, _, config in store.published()
    )
    return _Source(sorted(names), size, matches, state.config.rules.name, state.name, shows_logs=False)
