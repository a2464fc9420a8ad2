"""The referee's own file of positions, which has a line of JSON or a step of a record for each."""

import difflib
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from referee.game.contract import Json, Rules, UnplayablePositionError
from referee.game.file_formats import FileFormat
from referee.game.registry import find_game
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.json_files import parse_json
from referee.inputs.text import printable
from referee.inputs.values import mapping, quote, sequence, whole_number
from referee.match.record import Record
from referee.match.start import Start
from referee.store.record_lookup import load_record
from referee.tournament.book import (
    NamedStart,
    Reading,
    tell_of_unplayable,
)

MOST_POSITIONS = 10_000
REFERENCE = re.compile(r"(.+):(\d{1,9})")
_JSON_START = re.compile(r'\{\s*("|$)|\[\s*([\]{"]|$)')
BEGINNING_LENGTH = 10_000
_EXAMPLE = '{"from": "match.json:57", "accepted": ["c4-c9:5"]}'


def start_before(record: Record, step: int) -> Start:
    """The position before a step of a record, counted from 1."""
    if not 1 <= step <= len(record.history):
        raise InputError(f"the match has steps 1 to {len(record.history)}, not {step}")
    earlier = record.scheduled.config.start or Start()
    return Start((*earlier.steps, *(played.text for played in record.history[: step - 1])), earlier.position)


def position_line(rules: Rules, start: Start) -> Json:
    """The position as a line of a file, which needs no other file."""
    settings = {"game": rules.name, "rules_version": rules.version, "seats": rules.seats}
    return settings | {"options": rules.stored_options} | start.to_json()


def read_positions(
    path: Path, text: str, formats: Sequence[FileFormat], reading: Reading, notify: Callable[[str], None]
) -> list[NamedStart]:
    reader, starts, unplayable, problems = PositionReader(reading, path.parent, path.name), [], [], Problems()
    if not _can_be_positions(text):
        others = "".join(f", or a {known.suffixes[0]} file" for known in formats)
        raise InputError(
            f"is in no format of {reading.game or 'a game that was named'}; "
            f"give a file with a position a line, such as {_EXAMPLE}{others}"
        )
    for place, item in _items(text):
        with problems.at(f"{place}: "):
            try:
                starts.append(reader.read(item, place))
            except UnplayablePositionError as error:
                unplayable.append(f"{place}: {error}")
    problems.raise_any()
    if not starts:
        raise InputError(*unplayable[:3] or [f"has no position; write one a line, such as {_EXAMPLE}"])
    tell_of_unplayable(unplayable, notify)
    return starts


def _can_be_positions(text: str) -> bool:
    """False if none of the first lines is JSON or a reference, which spares the user an error for each."""
    lines = [line.strip() for line in text[:BEGINNING_LENGTH].splitlines()]
    written = [line for line in lines if line and line[0] != "#"]
    return not written or any(_JSON_START.match(line) or REFERENCE.fullmatch(line) for line in written)


def _items(text: str) -> Iterator[tuple[str, object]]:
    """Each position of a file, with its place. The file may also be one JSON list or object."""
    lines = enumerate(map(str.strip, io.StringIO(text)), 1)
    written = ((f"line {number}", line) for number, line in lines if line and line[0] != "#")
    items: Sequence[tuple[str, object]] = list(islice(written, MOST_POSITIONS + 1))
    if items and ((first := str(items[0][1])).startswith("[") or first == "{" or first.endswith(",")):
        whole = parse_json(text)
        listed = whole[: MOST_POSITIONS + 1] if isinstance(whole, list) else [whole]
        items = [(f"item {number}", item) for number, item in enumerate(listed, 1)]
    if len(items) > MOST_POSITIONS:
        raise InputError(f"has more than the limit of {MOST_POSITIONS:,} positions")
    yield from items


class PositionReader:
    """Reads one position at a time. The records that they name are looked for from `base`."""

    def __init__(self, reading: Reading, base: Path, file_name: str = "") -> None:
        self._reading = reading
        self._options = reading.options
        self._file_name = file_name
        self._base = base
        self._load_record = lru_cache(maxsize=4)(load_record)

    def read(self, item: object, place: str) -> NamedStart:
        if isinstance(item, str) and item.startswith("{"):
            item = parse_json(item)
        data = {"from": item} if isinstance(item, str) else mapping(item, _EXAMPLE)
        if "history" in data:
            raise InputError("this is a match's record; add the step to start at, as in match.json:57")
        rules, start = self._at_step(data["from"]) if "from" in data else self._written(data)
        start.check(rules)
        if "accepted" not in data and (
            near := difflib.get_close_matches("accepted", map(str.lower, data), 1, 0.7)
        ):
            raise InputError(f"{near[0]}: unknown key; did you mean accepted?")
        accepted = None
        if key := next((key for key in ("accepted", "moves") if data.get(key) is not None), None):
            with located(f"{key}: "):
                moves = data[key]
                accepted = tuple(
                    map(str, sequence([moves] if isinstance(moves, str) else moves, '["c4-c9:5"]'))
                )
        title = str(data.get("name") or data.get("from") or "")
        where = f"{self._file_name}:{place.split()[-1]}" if self._file_name else ""
        return NamedStart(printable(title or place), rules, start.named(title, where), accepted)

    def _at_step(self, reference: object) -> tuple[Rules, Start]:
        if not (found := isinstance(reference, str) and REFERENCE.fullmatch(reference)):
            raise InputError(f"{quote(reference)} is neither JSON, nor RECORD:STEP, nor FOLDER:ID:STEP")
        folder, _, match_id = found[1].rpartition(":")
        if folder and (self._base / folder).is_dir():
            record = self._load_record(self._base / folder, match_id)
        else:
            record = self._load_record(self._base / found[1])
        rules = record.scheduled.config.rules
        with located(f"{found[1]}: "):
            rules = rules.configure_version(rules.version, {**rules.options, **self._options}, rules.seats)
            return rules, start_before(record, int(found[2]))

    def _written(self, data: Json) -> tuple[Rules, Start]:
        is_bare_position = "position" not in data and "steps" not in data
        start = Start.from_json({"position": data} if is_bare_position else data)
        with located("game: "):
            game = find_game(
                data.get("game") or (start.position or {}).get("game") or self._reading.game
            ).rules
        if start.position is not None and "rules_version" not in data:
            with located("position: "):
                options, seats = game.settings_of_position(start.position)
        else:
            with located("options: "):
                options = mapping(data.get("options") or {}, '{"max_turns": 50}')
            with located("seats: "):
                written = data.get("seats")
                seats = self._reading.seats if written is None else whole_number(written, 1, 100)
        options = {**options, **self._options}
        if "rules_version" not in data:
            return game.configure(options, seats), start
        with located("rules_version: "):
            version = whole_number(data["rules_version"], 1, 1000)
        return game.configure_version(version, {**game.added_options, **options}, seats), start
