"""Single matches for the terminal: their score sheets, rankings and faults."""

from collections.abc import Iterable
from itertools import islice, zip_longest

from rich import box
from rich.console import Console
from rich.table import Table

from referee.game.contract import Rules
from referee.inputs.excerpts import excerpt_lines
from referee.inputs.text import printable, printable_lines
from referee.match.endings import BY_THE_RULES, Resignation
from referee.match.faults import Fault
from referee.match.record import Result
from referee.report.endings import score_sheet

_SHEETS_SHOWN = 3
_FAULTS_SHOWN = 5
_STDERR_LINES = 6


def plain_console(*, stderr: bool = False) -> Console:
    """A console with markup off, so that a bot named `[/red]` or `:smile:` is printed as it is."""
    console = Console(markup=False, emoji=False, highlight=False, stderr=stderr)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def show_match(console: Console, rules: Rules, result: Result) -> None:
    if result.opening:
        console.print(f"Opening: {printable(result.opening)}")
    _show_sheet(console, result)

    def player(index: int) -> str:
        return f"{printable(result.labels[index])} (seat {index + 1})"

    order = sorted(range(rules.seats), key=result.ranks.__getitem__)
    console.print("Ranking: " + ", ".join(f"{result.ranks[index]}. {player(index)}" for index in order))
    if result.ending != BY_THE_RULES:
        console.print(f"Ending: {printable(result.ending)}")
    tallies = {} if result.lacks_details else rules.tallies(result.details)
    for title in rules.titles:
        by_seat = [{name: row[index] for name, row in tallies.items()} for index in range(rules.seats)]
        ranks = title.ranks(by_seat, dict.fromkeys(result.withdrawn, 0))
        holders = [
            player(index) for index in order if ranks[index] == 1 and index + 1 not in result.withdrawn
        ]
        show_title(console, title.name, holders)
    for fault in result.faults:
        show_fault(console, result, fault)
    for resignation in result.resignations:
        show_resignation(console, result, resignation)


def show_resignation(console: Console, result: Result, resignation: Resignation) -> None:
    player = f"{result.bots[resignation.seat - 1]} (seat {resignation.seat})"
    console.print(printable(f"{player} resigns at step {resignation.replay_step}"), soft_wrap=True)


def show_fault(console: Console, result: Result, fault: Fault, where: str = "") -> None:
    verb = "forfeits" if fault.forfeit else "faults"
    player = f"{result.bots[fault.seat - 1]} (seat {fault.seat})"
    text = f"{where}{player} {verb} at step {fault.replay_step}, {fault.reason}: {fault.detail}"
    console.print(printable(text), style="red", soft_wrap=True)
    for line in excerpt_lines(printable_lines(fault.stderr), _STDERR_LINES):
        console.print(f"  | {line}", style="dim", soft_wrap=True)


def show_sheets(console: Console, results: Iterable[Result]) -> None:
    for result in islice(results, _SHEETS_SHOWN):
        console.print(f"\nMatch {result.id}, deal {result.deal}", style="bold")
        _show_sheet(console, result)


def show_first_faults(console: Console, results: Iterable[Result]) -> None:
    """Print one example for each bot and reason."""
    shown: set[tuple[str, str]] = set()
    for result in results:
        for fault in result.faults:
            kind = (result.bots[fault.seat - 1], fault.reason)
            if kind not in shown and len(shown) < _FAULTS_SHOWN:
                shown.add(kind)
                show_fault(console, result, fault, f"Match {result.id}: ")


def show_title(console: Console, name: str, holders: list[str]) -> None:
    if holders:
        shared = " (shared)" if len(holders) > 1 else ""
        console.print(f"{name.replace('_', ' ').capitalize()}: {', '.join(holders)}{shared}", style="bold")


def _show_sheet(console: Console, result: Result) -> None:
    sheet = score_sheet(result)
    table = Table(box=box.SQUARE, show_footer=bool(sheet.footer))
    for heading, total in zip_longest(sheet.header, sheet.footer, fillvalue=""):
        table.add_column(
            printable(heading), str(total), justify="center" if table.columns else "left", overflow="fold"
        )
    for row in sheet.rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console.print(table)
    if sheet.caption:
        console.print(printable_lines(sheet.caption))
