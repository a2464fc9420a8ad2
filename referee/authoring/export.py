"""`referee export`: finds the matches that a user names, and writes them or their decisions to a file."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from referee.game.file_formats import MatchFormat, formats_of
from referee.game.registry import find_game
from referee.inputs.errors import InputError, MachineError, located, refusing_long_names
from referee.inputs.values import one_of
from referee.match.record import Record, Result
from referee.report.exports.decision_files import Csv, JsonLines
from referee.report.exports.decisions import SeatResult, outcome_of
from referee.report.exports.match_lines import MATCHES
from referee.report.exports.parts import ChosenMatch, Exported, ExportFormat
from referee.report.exports.played_matches import WholeMatches
from referee.report.exports.tables import STANDINGS_CSV
from referee.report.files import replacing
from referee.store.database import DATABASE
from referee.store.opening import open_store
from referee.store.record_lookup import load_record
from referee.store.store import Store, StoredRow
from referee.store.stored_match import unpack
from referee.store.tournament_state import FolderKind, TournamentState
from referee.workers.helper_pool import HelperPool

_PART_DECISIONS = 512
"""About how many decisions a part has. It does not depend on the cores, so neither does the file."""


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
    jobs: int | None = None,
) -> Exported:
    """Write the decisions of the seats that had one of `bots` and one of `outcomes`. Empty means any.

    A format of the game's own gets the whole of each match with such a seat. The target is replaced only
    once the new file is whole.
    """
    with located(f"--to {target}: "):
        row_format = _row_format(target)
        _check_target(path, target)
    exported = Exported()
    with _open_source(path) as source, HelperPool(jobs) as helpers:
        names = {_known_bot(bot, source.bots) for bot in bots}
        export_format = row_format or WholeMatches(
            source.game, type(_match_format(source.game, target)), source.name, source.shows_logs
        )

        def parts() -> Iterator[Any]:
            groups = _groups(source, names, outcomes, on_progress)
            if first := next(groups, None):
                calls = ((group,) for group in chain([first], groups))
                for part, size in helpers.map(export_format.part_of, calls, source.size // len(first)):
                    exported.matches += size.matches
                    exported.decisions += size.decisions
                    yield part

        with _writing_whole(target) as draft:
            export_format.write(draft, parts())
    return exported


def _groups(
    source: _Source,
    bots: Collection[str],
    outcomes: Collection[SeatResult],
    on_progress: Callable[[int, int], None],
) -> Iterator[list[ChosenMatch]]:
    """The matches of each part."""
    group, decisions = [], 0
    for done, match in enumerate(source.matches):
        on_progress(done, source.size)
        if seats := _chosen_seats(match, bots, outcomes):
            group.append(ChosenMatch(match.load, seats))
            decisions += max(match.result.decisions, 1)
        if decisions >= _PART_DECISIONS:
            yield group
            group, decisions = [], 0
    if group:
        yield group
    on_progress(source.size, source.size)


def _row_format(target: Path) -> ExportFormat[Any, Any] | None:
    """The format that the file's name asks for, if it is one that all games have."""
    match target.suffix.lower():
        case ".jsonl":
            return JsonLines()
        case ".csv":
            return Csv()
        case ".npz":
            from referee.report.exports.arrays import Arrays  # it loads protobuf

            return Arrays()
        case ".parquet":
            try:
                import_module("pyarrow.parquet")
            except ImportError:
                raise InputError(
                    "Parquet needs pyarrow; in the referee's folder, run: pip install '.[parquet]'. "
                    "A .jsonl or .csv file needs nothing more"
                ) from None
            from referee.report.exports.parquet import Parquet

            return Parquet()
    return None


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


def _found(store: Store, row: StoredRow) -> _FoundMatch:
    _, config = row
    return _FoundMatch(store.result_of(*row), config.rules.sides, partial(unpack, *row))


def _scheduled(store: Store, state: TournamentState) -> _Source:
    matches = (_found(store, row) for row in store.stored_matches())
    bots = [bot.name for bot in state.bots]
    return _Source(bots, store.played(), matches, state.config.rules.name, state.name, state.site.logs)


def _published(store: Store, state: TournamentState) -> _Source:
    """An arena's schedule leaves out the matches of earlier versions of its bots, so it is not used here."""
    names, size = {bot.name for bot in state.bots}, 0
    for _, _, seating, _ in store.published():
        names.update(bot.name for bot in seating)
        size += 1
    matches = (_found(store, store.find_stored(key.hex())) for _, key, _, _ in store.published())
    return _Source(sorted(names), size, matches, state.config.rules.name, state.name, shows_logs=False)
