"""Column headings tell bots apart, however long their names are."""

import io
import re

import openpyxl
import pytest
from rich.console import Console

from referee.report.terminal.headings import short_names
from referee.report.terminal.standings import show_standings
from referee.tournament.results import Results
from tests.support.played import played

VARIANTS = [f"mine,param.risk=1.{digit}5" for digit in range(5)]


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["greedy", "a-very-long-name"], ["greedy", "a-very-lo…"]),
        (["mine", *VARIANTS[:2]], ["mine", "…risk=1.05", "…risk=1.15"]),
        (["search,ef", "search,effort=400"], ["search,ef", "…ffort=400"]),
        (["mine,param.a=1,param.risk=1", "mine,param.a=2,param.risk=1"], None),
    ],
)
def test_short_names_differ_or_there_are_none(names, short):
    assert short_names(names) == short


def test_variants_have_distinct_headings_in_the_terminal_and_room_in_the_workbook():
    folder = played(VARIANTS, deals=1, options={"max_turns": 1})
    results = Results.model_validate_json((folder / "results.json").read_bytes())

    def head_to_head(width):
        show_standings(Console(file=(text := io.StringIO()), width=width, markup=False), results)
        return text.getvalue().rpartition("Bot")[2]

    assert re.findall(r"v (\S+)", head_to_head(120)) == [f"…{row.bot[-9:]}" for row in results.standings]
    narrow = head_to_head(70)
    assert re.findall(r"v (\S+)", narrow) == re.findall(r"^ *(\d) +mine", narrow, re.MULTILINE) == [*"12345"]
    book = openpyxl.load_workbook(folder / "standings.xlsx")
    for sheet, column in ("Standings", "B"), ("Head to head", "A"), ("Grids", "A"):
        assert book[sheet].column_dimensions[column].width > len(f"N°1 {VARIANTS[0]}")
    assert book["Head to head"].column_dimensions["A"].max == len(VARIANTS) + 1
