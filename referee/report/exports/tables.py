"""`standings.csv` and `standings.xlsx`."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import xlsxwriter

from referee.inputs.text import Cell, csv_cell, printable
from referee.match.record import Result
from referee.report.endings import score_sheet
from referee.report.figures import share
from referee.report.files import replacing
from referee.stats.estimate import Interval
from referee.tournament.results import Results, Row

STANDINGS_CSV = "standings.csv"
MOST_GRIDS = 500
_COLUMN_WIDTH = 16
_NAME_MARGIN = 6  # for bold type, and for the seat's number in front of a name


def standings_table(results: Results) -> list[list[Cell]]:
    rows = [_cells(row) for row in results.standings]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    return [[*columns], *([row.get(key) for key in columns] for row in rows)]


def standings_csv(results: Results) -> str:
    csv.writer(text := io.StringIO()).writerows([*map(csv_cell, row)] for row in standings_table(results))
    return text.getvalue()


def write_workbook(path: Path, results: Results, matches: Iterable[Result], which: str = "first") -> None:
    """`which` says which of the tournament's matches `matches` begins with."""
    bots = [row.bot for row in results.standings]
    against = [[bot, *(_against(results, bot, opponent) for opponent in bots)] for bot in bots]
    # A spreadsheet hides the end of a text that is wider than its column, which is where variants differ.
    name_width = max([_COLUMN_WIDTH, *(len(printable(bot)) + _NAME_MARGIN for bot in bots)])
    with replacing(path) as draft:
        book = xlsxwriter.Workbook(draft)
        bold = book.add_format({"bold": True})

        def add_sheet(name: str, rows: Iterable[tuple[Sequence[Cell], bool]], name_columns: range) -> None:
            sheet = book.add_worksheet(name)
            for column in range(len(bots) + 24):
                sheet.set_column(column, column, name_width if column in name_columns else _COLUMN_WIDTH)
            for number, (row, heading) in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(number, column, printable(cell), bold if heading else None)
                    elif cell is not None:
                        sheet.write_number(number, column, cell)

        standings = ((row, not number) for number, row in enumerate(standings_table(results)))
        add_sheet("Standings", standings, range(1, 2))
        add_sheet(
            "Head to head", [([None, *bots], True), *((row, False) for row in against)], range(len(bots) + 1)
        )
        add_sheet("Grids", _grids(matches, results.matches, which), range(results.seats + 1))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _against(results: Results, bot: str, opponent: str) -> float | None:
    if not (counts := results.head_to_head[bot].get(opponent)):
        return None
    return results.head_to_head_payoffs[bot][opponent] if results.rank_by == "payoff" else share(counts)


def _grids(matches: Iterable[Result], played: int, which: str) -> Iterable[tuple[Sequence[Cell], bool]]:
    if played > MOST_GRIDS:
        yield [f"The {which} {MOST_GRIDS} of {played:,} matches; matches.jsonl has them all."], False
    for result in islice(matches, MOST_GRIDS):
        sheet = score_sheet(result)
        yield [f"Match {result.id}, deal {result.deal}"], True
        yield sheet.header, True
        yield from ((row, False) for row in (*sheet.rows, sheet.footer, [sheet.caption]) if any(row))
        yield [], False


def _cells(row: Row) -> dict[str, Cell]:
    cells: dict[str, Cell] = row.model_dump(include={"rank", "bot", "matches", "wins", "score"})
    cells |= _with_interval("rating", row.rating, row.interval)
    cells |= {"points": row.points, "faults": row.faults, "could_know_deals": int(row.could_know_deals)}
    cells |= {f"{tally}_total": total for tally, total in row.totals.items()}
    for column, roles in ("strength", row.roles), ("luck_adjusted_strength", row.luck_adjusted_roles):
        cells |= {f"{role}_{column}": own.value if own.determined else None for role, own in roles.items()}
    if row.payoff is not None:
        cells |= _with_interval("payoff", row.payoff, row.payoff_interval)
    if row.adjusted_payoff is not None:
        cells |= _with_interval("adjusted_payoff", row.adjusted_payoff, row.adjusted_payoff_interval)
    cells |= {"rating_bound": row.rating_bound} | row.limits
    if row.tokens is not None:
        cells |= row.model_dump(include={"tokens", "input_tokens", "output_tokens", "cost", "retries"})
    return cells


def _with_interval(name: str, value: float, interval: Interval | None) -> dict[str, Cell]:
    low, high = interval or (None, None)
    return {name: value, f"{name}_low": low, f"{name}_high": high}
