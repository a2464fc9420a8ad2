"""A book of openings, and the order in which the deals take them."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path

from referee.game.contract import Rules, UnplayablePositionError
from referee.game.file_formats import FileFormat
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.text import count
from referee.match.config import MatchConfig
from referee.match.start import Start

BOOK_BYTES = 256 << 20
MOST_ENTRIES = 5_000_000
CHECKED_AT_ONCE = 500
"""So many entries are checked when a book is opened. Any other is checked when it is drawn."""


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


@dataclass(frozen=True)
class Reading:
    """What the user has said of the positions, outside their file."""

    game: str | None = None
    """Its formats can be read, and it is the game of a position that names none."""
    options: Mapping[str, object] = field(default_factory=dict)
    """They override the positions' own."""
    seats: int | None = None
    """For a position that does not say."""
    most_plies: int | None = None
    """Where the openings of a game's own formats are cut."""


class Book(ABC):
    """Some positions to start matches from. At least one can be played."""

    checked: Sequence[NamedStart]
    """The first positions, which are known to be right."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _read(self, indexes: Iterable[int]) -> Iterator[NamedStart]:
        """Those of these entries that a match can go on from."""

    @abstractmethod
    def _fingerprints(self, settings: MatchConfig) -> Iterator[bytes]:
        """For each entry, bytes that do not depend on its place in the file."""

    def __iter__(self) -> Iterator[NamedStart]:
        return self._read(range(len(self)))

    def drawn(self, settings: MatchConfig, seed: str) -> Iterator[MatchConfig]:
        """The config of a match from each opening. A run may not reach them all, so the seed orders them."""
        import numpy as np  # a single match needs no order, and need not load it

        salt = seed.encode()
        lots = (blake2b(fingerprint + salt).digest()[:8] for fingerprint in self._fingerprints(settings))
        order = np.fromiter(lots, "S8", len(self)).argsort(kind="stable")
        return (position.config(settings) for position in self._read(map(int, order)))


class PositionList(Book):
    """Positions that have all been read already."""

    def __init__(self, positions: Sequence[NamedStart]) -> None:
        self.checked = positions

    def __len__(self) -> int:
        return len(self.checked)

    def _read(self, indexes: Iterable[int]) -> Iterator[NamedStart]:
        return (self.checked[index] for index in indexes)

    def _fingerprints(self, settings: MatchConfig) -> Iterator[bytes]:
        return (position.config(settings).digest for position in self.checked)


@dataclass(frozen=True)
class BookFile:
    """The text of a file in one of a game's formats, and how its entries are to be read."""

    path: Path
    text: str
    format: FileFormat
    reading: Reading

    def entries(self) -> Iterator[tuple[int, int, int]]:
        """The line, the start and the stop of each entry."""
        line, counted_to = 1, 0
        for start, stop in self.format.find_entries(self.text):
            line += self.text.count("\n", counted_to, start)
            counted_to = start
            yield line, start, stop

    def read(self, line: int, start: int, stop: int) -> NamedStart:
        place = f"{self.path.name}:{line}"
        with located(f"line {line}: "):
            opening = self.format.read_opening(
                self.text[start:stop], self.reading.options, self.reading.most_plies
            )
            begin = Start(opening.steps, opening.position).named(opening.title, place)
            begin.check(opening.rules)
        return NamedStart(begin.name, opening.rules, begin)


class IndexedBook(Book):
    """A book that may have millions of entries, each of which is read only when it is needed."""

    def __init__(self, file: BookFile, notify: Callable[[str], None]) -> None:
        self._file = file
        self._notify = notify
        self._lines, self._starts, self._stops = array("I"), array("I"), array("I")
        for line, start, stop in file.entries():
            if len(self._lines) == MOST_ENTRIES:
                raise InputError(f"has more than the limit of {MOST_ENTRIES:,} openings")
            self._lines.append(line)
            self._starts.append(start)
            self._stops.append(stop)
        self._first: dict[int, NamedStart] = {}
        problems, unplayable = Problems(), []
        for index in range(min(len(self), CHECKED_AT_ONCE)):
            with problems.at(""):
                try:
                    self._first[index] = self._entry(index)
                except UnplayablePositionError as error:
                    unplayable.append(str(error))
        problems.raise_any()
        if not self._first:
            raise InputError(*unplayable[:3] or ["has no opening"])
        tell_of_unplayable(unplayable, notify)
        self.checked = list(self._first.values())

    def __len__(self) -> int:
        return len(self._lines)

    def _entry(self, index: int) -> NamedStart:
        return self._file.read(self._lines[index], self._starts[index], self._stops[index])

    def _read(self, indexes: Iterable[int]) -> Iterator[NamedStart]:
        for index in indexes:
            if index in self._first:
                yield self._first[index]
            elif index >= CHECKED_AT_ONCE and (position := self._later_entry(index)):
                yield position

    def _later_entry(self, index: int) -> NamedStart | None:
        """A run may have gone on for hours by now, so a bad entry does not stop it."""
        try:
            return self._entry(index)
        except InputError as error:
            self._notify(f"Left out an opening of {self._file.path}: {error}")
            return None

    def _fingerprints(self, settings: MatchConfig) -> Iterator[bytes]:
        text = self._file.text
        for start, stop in zip(self._starts, self._stops, strict=True):
            yield b"".join(text[start:stop].encode().split())


def tell_of_unplayable(causes: Sequence[str], notify: Callable[[str], None]) -> None:
    if causes:
        notify(f"Left out {count(len(causes), 'position')} that no match can go on from ({causes[0]}).")
