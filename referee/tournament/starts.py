"""The positions that `--from` and `--positions` name: a step of a record, or the lines of a file."""

import difflib
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from referee.game.contract import Json, Rules, UnplayablePositionError
from referee.game.registry import find_game
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.json_files import JSON_FILE_BYTES, parse_json
from referee.inputs.text import count, printable
from referee.inputs.text_files import read_text
from referee.inputs.values import mapping, quote, sequence, whole_number
from referee.match.config import MatchConfig
from referee.match.record import Record
from referee.match.start import Start
from referee.store.record_lookup import load_record

MOST_POSITIONS = 10_000
_REFERENCE = re.compile(r"(.+):(\d{1,9})")
_EXAMPLE = '{"from": "match.json:57", "accepted": ["c4-c9:5"]}'


@dataclass(frozen=True)
class NamedStart:
    """A position that a user has named, with the rules that it is under."""

    name: str
    rules: Rules
    start: Start
    accepted: tuple[str, ...] | None = None
    """The moves that `referee check --positions` accepts there, or None for any legal move."""

    def config(self, settings: MatchConfig) -> MatchConfig:
        """The config of a match from this position, with the clock and limits of `settings`."""
        return replace(settings, rules=self.rules, start=self.start)


def read_starts(typed: str, options: Mapping[str, object], notify: Callable[[str], None]) -> list[NamedStart]:
    """The positions that `typed` names: `RECORD:STEP`, `FOLDER:ID:STEP` or a file.

    `options` override the positions' own. A file's positions that no match can go on from are left out.
    """
    reader, path = _Reader(options, Path()), Path(typed)
    if _REFERENCE.fullmatch(typed) and not path.is_file():
        return [reader.read(typed, typed)]
    if path.is_dir():
        raise InputError(f"{typed}: add a match's id and a step, as in {typed}:ID:57")
    reader, starts, unplayable, problems = _Reader(options, path.parent), [], [], Problems()
    with located(f"{typed}: "):
        for place, item in _items(read_text(path, JSON_FILE_BYTES)):
            with problems.at(f"{place}: "):
                try:
                    starts.append(reader.read(item, place))
                except UnplayablePositionError as error:
                    unplayable.append(f"{place}: {error}")
        problems.raise_any()
        if not starts:
            raise InputError(*unplayable[:3] or [f"has no position; write one a line, such as {_EXAMPLE}"])
    if unplayable:
        notify(
            f"Left out {count(len(unplayable), 'position')} that no match can go on from ({unplayable[0]})."
        )
    return starts


def starts_that_fit(
    starts: Sequence[NamedStart],
    game: str,
    fits: Callable[[Rules], bool],
    wanted: str,
    notify: Callable[[str], None],
) -> list[NamedStart]:
    """The positions that are of this game and suit the players. `wanted` says what `fits` asks for."""
    with located("game: "):
        name = find_game(game).name
    of_game = [start for start in starts if start.rules.name == name]
    if not of_game:
        raise InputError(f"that is a position of {starts[0].rules.name}, not of {name}")
    if not (fitting := [start for start in of_game if fits(start.rules)]):
        raise InputError(f"a position {wanted} is needed, and that has {of_game[0].rules.seats} seats")
    if left_out := len(starts) - len(fitting):
        notify(
            f"Left out {count(left_out, 'position')}: only those of {f'{name} {wanted}'.strip()} are used."
        )
    return fitting


def start_before(record: Record, step: int) -> Start:
    """The position before a step of a record, counted from 1."""
    if not 1 <= step <= len(record.history):
        raise InputError(f"the match has steps 1 to {len(record.history)}, not {step}")
    earlier = record.scheduled.config.start or Start()
    return replace(earlier, steps=(*earlier.steps, *(played.text for played in record.history[: step - 1])))


def position_line(rules: Rules, start: Start) -> Json:
    """The position as a line of a file, which needs no other file."""
    settings = {"game": rules.name, "rules_version": rules.version, "seats": rules.seats}
    return settings | {"options": rules.stored_options} | start.to_json()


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


class _Reader:
    """Reads one position at a time. The records that they name are looked for from `base`."""

    def __init__(self, options: Mapping[str, object], base: Path) -> None:
        self._options = options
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
        return NamedStart(
            printable(str(data.get("name") or data.get("from") or place)), rules, start, accepted
        )

    def _at_step(self, reference: object) -> tuple[Rules, Start]:
        if not (found := isinstance(reference, str) and _REFERENCE.fullmatch(reference)):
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
            game = find_game(data.get("game") or (start.position or {}).get("game")).rules
        if start.position is not None and "rules_version" not in data:
            with located("position: "):
                options, seats = game.settings_of_position(start.position)
        else:
            with located("options: "):
                options = mapping(data.get("options") or {}, '{"max_turns": 50}')
            with located("seats: "):
                seats = None if data.get("seats") is None else whole_number(data["seats"], 1, 100)
        options = {**options, **self._options}
        if "rules_version" not in data:
            return game.configure(options, seats), start
        with located("rules_version: "):
            version = whole_number(data["rules_version"], 1, 1000)
        return game.configure_version(version, {**game.added_options, **options}, seats), start
