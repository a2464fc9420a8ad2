"""An export is made in parts of a few matches each. Helpers encode the parts, and one process joins them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from referee.match.record import Record

Row = TypeVar("Row")
Part = TypeVar("Part")


@dataclass
class Exported:
    """How much has been written."""

    matches: int = 0
    decisions: int = 0


class ChosenMatch(NamedTuple):
    """A match to export, with the seats that are wanted. Loading it is slow, so a helper does that."""

    load: Callable[[], Record]
    seats: Sequence[int]


class ExportFormat(ABC, Generic[Row, Part]):
    """One kind of file that `referee export` writes."""

    @abstractmethod
    def rows(self, record: Record, seats: Collection[int]) -> Iterable[Row]: ...

    def decisions_in(self, row: Row) -> int:
        return 1

    @abstractmethod
    def encode(self, rows: Iterable[Row]) -> Part:
        """Do all the work for these rows that can be done apart from the others."""

    @abstractmethod
    def write(self, path: Path, parts: Iterable[Part]) -> None:
        """It holds only a bounded number of parts at a time."""

    def part_of(self, matches: Iterable[ChosenMatch]) -> tuple[Part, Exported]:
        exported = Exported()

        def counted_rows() -> Iterator[Row]:
            for match in matches:
                has_rows = False
                for row in self.rows(match.load(), match.seats):
                    has_rows = True
                    exported.decisions += self.decisions_in(row)
                    yield row
                exported.matches += has_rows

        return self.encode(counted_rows()), exported


class TextFormat(ExportFormat[Row, bytes]):
    """A format whose file is just its parts, one after another."""

    def heading(self) -> bytes:
        return b""

    def write(self, path: Path, parts: Iterable[bytes]) -> None:
        with path.open("wb") as file:
            file.write(self.heading())
            file.writelines(parts)
