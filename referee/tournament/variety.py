"""Finds the tables at which nothing varied: no dice, and bots that always play alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from referee.match.record import Result
from referee.stats.repeats import Sample


@dataclass(slots=True)
class TableHistory:
    """What one table played from one opening."""

    bots: tuple[str, ...]
    opening: str
    deals: int = 0
    matches: int = 0
    moves: dict[str, int] | None = field(default_factory=dict)
    """For each seating, the hash of the moves that it always played. None once any has played others."""

    def merge(self, other: "TableHistory") -> None:
        self.deals += other.deals
        self.matches += other.matches
        if self.moves is None or other.moves is None:
            self.moves = None
            return
        for seating, moves in other.moves.items():
            if self.moves.setdefault(seating, moves) != moves:
                self.moves = None
                return

    @property
    def repeated_matches(self) -> int:
        """How many of its matches were an earlier one again. It is 0 if anything at all varied."""
        return 0 if self.moves is None else self.matches - len(self.moves)


class Variety:
    """The history of every table."""

    def __init__(self, tables: Iterable[TableHistory] = ()) -> None:
        self.tables = {(table.bots, table.opening): table for table in tables}

    def add_deal(self, results: Sequence[Result], opening: str) -> None:
        by_table: defaultdict[frozenset[str], dict[str, int]] = defaultdict(dict)
        for result in results:
            by_table[frozenset(result.bots)]["\n".join(result.bots)] = result.history_hash
        self.merge(
            TableHistory(tuple(sorted(bots)), opening, 1, len(moves), moves)
            for bots, moves in by_table.items()
        )

    def merge(self, tables: Iterable[TableHistory]) -> None:
        for table in tables:
            if (key := (table.bots, table.opening)) not in self.tables:
                self.tables[key] = TableHistory(*key)
            self.tables[key].merge(table)

    @property
    def repeated_matches(self) -> int:
        return sum(table.repeated_matches for table in self.tables.values())

    def only_repeats(self, result: Result, opening: str) -> bool:
        """Whether the table of a match that was added has played it before, and has never varied."""
        return self.tables[tuple(sorted(set(result.bots))), opening].repeated_matches > 0

    def samples(self, deals_by_bot: dict[str, int]) -> list[Sample]:
        """The size of each bot's evidence."""
        samples = {bot: Sample(deals) for bot, deals in deals_by_bot.items()}
        openings: defaultdict[str, set[str]] = defaultdict(set)
        for table in self.tables.values():
            for bot in table.bots:
                samples[bot].table_deals += table.deals
                if table.repeated_matches:
                    samples[bot].repeated.append(table.deals)
                    openings[bot].add(table.opening)
        for bot, own in openings.items():
            samples[bot].repeated_openings = len(own)
        return list(samples.values())
