"""`referee verify`: checks a record, or a results folder's store and the files that were made from it."""

import csv
import math
from collections.abc import Collection, Iterator
from itertools import islice, repeat, zip_longest
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from referee.game.contract import Json
from referee.inputs.errors import InputError
from referee.inputs.json_files import JSON_FILE_BYTES, json_lines, parse_json
from referee.inputs.text_files import read_text
from referee.match.replay import MismatchError, is_json_of, is_part_of
from referee.match.scheduled import match_id
from referee.report.earlier_outputs import comparable_results
from referee.report.exports.json_files import RESULTS
from referee.report.exports.match_lines import MATCHES
from referee.report.exports.tables import STANDINGS_CSV, standings_csv
from referee.report.verify_matches import Replays
from referee.store.database import DATABASE
from referee.store.opening import open_store
from referee.store.record_lookup import read_record_file
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.results import Results
from referee.tournament.standings import PAYOFF_DIGITS
from referee.tournament.tabulate import DICE, dice_document
from referee.tournament.verify import verified_results
from referee.workers.helper_pool import HelperPool

_SETTINGS = ("options", "clock", "limits")
_CSV_COLUMNS = {"rank", "bot", "matches", "score"}


def verify_path(path: Path, jobs: int | None = None) -> int:
    """Returns the number of matches. Raises `MismatchError` at the first thing that is not right."""
    if not (path.is_dir() or path.name == DATABASE):
        read_record_file(path)
        return 1
    with (
        open_store(path if path.is_dir() else path.parent) as store,
        store.snapshot(),
        HelperPool(jobs) as helpers,
    ):
        try:
            return _verify_folder(store, helpers)
        except MismatchError as error:
            mismatch = error  # raised below, or it would be reported as damage to the store
    raise mismatch


def _verify_folder(store: Store, helpers: HelperPool) -> int:
    """An earlier release may have written fewer keys and a later one more. Both leave a file true."""
    replays, state = Replays(store, helpers), TournamentState.load(store)
    due, path = verified_results(store, iter(replays)), store.folder / RESULTS
    published = _read_results(path, due) if path.exists() else due
    stale = ""
    if not state.complete:
        stale = " (the run was cut short: `referee report` brings the files up to date)"
    elif published.interval_method != due.interval_method:
        stale = " (another release wrote the files: `referee report` writes them again)"
    if (path := store.folder / MATCHES).exists() and not replays.lines_are_exact:
        (_verify_match_log if store.follows_roster else _verify_matches)(path, store, stale)
    if (path := store.folder / DICE).exists():
        dice = _parse_object(_read(path), path)
        for key, value in dice_document(state).items():
            if dice.get(key) != value:
                raise MismatchError(f"{DICE}: {key} is not what the stored matches give{stale}")
    if wrong := _wrong_key(published, due, state):
        raise MismatchError(f"{RESULTS}: {wrong} is not what the stored matches give{stale}")
    if (path := store.folder / STANDINGS_CSV).exists() and not _csv_agrees(path, published):
        raise MismatchError(f"{path.name} is not what the stored matches give{stale}")
    return replays.verified


def _verify_matches(path: Path, store: Store, stale: str) -> None:
    for number, (published, result) in enumerate(zip_longest(_json_lines(path), store.results()), 1):
        if result is None or not is_json_of(result, published):
            raise MismatchError(f"line {number} of {path.name} is not the stored match{stale}")


def _verify_match_log(path: Path, store: Store, stale: str) -> None:
    """A ladder's file has every match that counts. Until the arena stops, it keeps those that once did."""
    seen: set[str] = set()
    for number, published in enumerate(_json_lines(path), 1):
        result = store.published_result(str(published.get("id")))
        if result is None or result.id in seen or not is_json_of(result, published):
            raise MismatchError(f"line {number} of {path.name} is not the stored match{stale}")
        seen.add(result.id)
    if missing := next((key for key in store.schedule() if match_id(key) not in seen), None):
        raise MismatchError(f"{path.name} lacks match {match_id(missing)}{stale}")


def _read_results(path: Path, due: Results) -> Results:
    data = _parse_object(_read(path, len(due.model_dump_json())), path)
    data.pop("referee_version", None)  # it names the release that wrote the file
    for key in _SETTINGS:
        if is_part_of(getattr(due, key), data.get(key)):
            data[key] = getattr(due, key)
    try:
        return Results.model_validate(data)
    except ValidationError as error:
        wrong = error.errors()[0]["loc"][0]
        raise MismatchError(f"{RESULTS}: {wrong} is not what the stored matches give") from None


def _wrong_key(published: Results, due: Results, state: TournamentState) -> str | None:
    published, due, unchecked = comparable_results(published, due, state)
    for key in _written_fields(published, unchecked):
        if not _agrees(getattr(published, key), getattr(due, key), unchecked):
            return key
    return None


def _written_fields(part: BaseModel, unchecked: Collection[str]) -> list[str]:
    return [key for key in type(part).model_fields if key in part.model_fields_set and key not in unchecked]


def _agrees(published: Any, due: Any, unchecked: Collection[str]) -> bool:
    """Whether two parts of `Results` are equal, in the fields that the published one has."""
    if isinstance(published, BaseModel) and due is not None:
        keys = _written_fields(published, unchecked)
        return all(_agrees(getattr(published, key), getattr(due, key), unchecked) for key in keys)
    if isinstance(published, dict):
        return published.keys() == due.keys() and all(
            _agrees(published[key], due[key], unchecked) for key in due
        )
    if isinstance(published, float) and isinstance(due, float):
        # Payoffs that were added up in another order may be rounded the other way.
        return math.isclose(published, due, abs_tol=1.5 * 10**-PAYOFF_DIGITS)
    if isinstance(published, list | tuple) and due is not None:
        return len(published) == len(due) and all(map(_agrees, published, due, repeat(unchecked)))
    return bool(published == due)


def _csv_agrees(path: Path, results: Results) -> bool:
    due = list(csv.DictReader(standings_csv(results).splitlines()))
    try:
        published = list(islice(csv.DictReader(_read(path).splitlines()), len(due) + 1))
    except csv.Error:
        return False
    return len(published) == len(due) and all(
        row.keys() >= _CSV_COLUMNS
        and all(
            row[column] == due_row[column]
            for column in row.keys() & due_row.keys()
            if "luck_adjusted" not in column
        )
        for row, due_row in zip(published, due, strict=True)
    )


def _read(path: Path, due_bytes: int = 0) -> str:
    """The results of very many bots may be larger than other files. Indents make them several times so."""
    try:
        return read_text(path, max(JSON_FILE_BYTES, 8 * due_bytes))
    except InputError as error:
        raise MismatchError(f"{path.name}: {error}") from None


def _json_lines(path: Path) -> Iterator[Json]:
    with path.open("rb") as file:
        for line in json_lines(file, JSON_FILE_BYTES):
            if line is None:
                raise MismatchError(f"{path.name} has a line of more than {JSON_FILE_BYTES >> 20} MB")
            yield _parse_object(line, path)


def _parse_object(text: str, path: Path) -> Json:
    try:
        parsed = parse_json(text)
    except InputError as error:
        raise MismatchError(f"{path.name} {error}") from None
    if not isinstance(parsed, dict):
        raise MismatchError(f"{path.name} does not hold a JSON object")
    return parsed
