"""A tournament's results, for the terminal."""

from collections.abc import Callable

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

from referee.game.registry import game_label
from referee.inputs.text import count, printable
from referee.report.caveats import caveats_of
from referee.report.columns import explain_columns, merit_columns, usage_columns
from referee.report.endings import describe_endings
from referee.report.figures import payoff_digits, share, strength_text
from referee.report.terminal.headings import short_names
from referee.report.terminal.matches import show_title
from referee.store.marking import MarkScheme
from referee.store.tournament_state import LADDER
from referee.tournament.entries import describe_excluded_bot
from referee.tournament.results import Results, Row

_MOST_HEAD_TO_HEAD = 8
_MOST_NAMED_COLUMNS = 5
_ROW_HEADING_WIDTH = 20  # the least that is left for the rank and the bot's name

Column = tuple[str, Callable[[Row], object]]


def show_standings(console: Console, results: Results) -> None:
    played = count(results.matches, "match", "matches")
    extent = played if results.complete else f"{played} so far"
    heading = f"{printable(results.name)}: {game_label(results.game)}, {results.seats} seats, {extent}"
    console.print("\n" + heading, style="bold")
    rows, timings = results.standings, results.timings
    columns: list[Column] = (
        [("Points", lambda row: f"{row.points:.4g}")] if rows and rows[0].points is not None else []
    )
    *figures, (_, last_heading, last_text) = merit_columns(results)
    columns += [
        ("Matches", lambda row: row.matches),
        *((heading, text) for _, heading, text in figures),
        (last_heading, lambda row: last_text(row) + ("~" if row.separated_from_next is False else " ")),
        ("Faults", lambda row: row.faults),
        ("Mean/max ms", lambda row: f"{timings[row.bot].mean_ms:.1f}/{timings[row.bot].max_ms:.0f}"),
    ]
    _print_table(console, rows, columns)
    for sentence in explain_columns(results):
        console.print(sentence, style="dim")
    if any(row.separated_from_next is False for row in rows):
        console.print("~ not really separated from the next bot", style="dim")
    if any(row.could_know_deals for row in rows):
        console.print("* entered or changed after the deals were published; see --fresh-deals", style="dim")
    if usage := usage_columns(results):
        models = [row for row in rows if row.tokens is not None]
        _print_table(console, models, [(heading, text) for _, heading, text in usage])
    if tallies := list(dict.fromkeys(tally for row in rows for tally in row.totals)):
        _print_table(console, rows, [column for tally in tallies for column in _tally_columns(tally, rows)])
    if rows and rows[0].luck_adjusted_roles:
        _print_table(console, rows, [_luck_adjusted_column(role) for role in rows[0].luck_adjusted_roles])
    if any(row.matches and not own.determined for row in rows for own in row.roles.values()):
        console.print("unknown: these matches cannot tell one role's strength from the other's", style="dim")
    if 2 < len(rows) <= _MOST_HEAD_TO_HEAD:
        _print_head_to_head(console, results)
    marked = [row for row in rows if row.mark]
    if results.marks and marked and (results.complete or results.format == LADDER):
        _print_marks(console, results.marks, marked)
    for title, holders in results.titles.items():
        show_title(console, title, [printable(holder) for holder in holders])
    if results.endings:
        console.print(printable(describe_endings(results.endings)))
    for caveat in caveats_of(results):
        console.print(caveat, style="yellow", soft_wrap=True)
    for excluded_bot in results.not_entered:
        console.print(describe_excluded_bot(excluded_bot), style="red", soft_wrap=True)


def _tally_columns(tally: str, rows: list[Row]) -> list[Column]:
    """Its total and, if it is also a role, each bot's strength in that role."""

    def strength(row: Row) -> str:
        return strength_text(row.roles[tally]) if tally in row.roles else ""

    name = tally.replace("_", " ").capitalize()
    columns: list[Column] = [(f"{name}\ntotal", lambda row: row.totals.get(tally, 0))]
    if any(tally in row.roles for row in rows):
        columns.append((f"{name}\nstrength", strength))
    return columns


def _luck_adjusted_column(role: str) -> Column:
    return f"{role.title()} strength\nwithout luck", lambda row: strength_text(row.luck_adjusted_roles[role])


def _print_marks(console: Console, scheme: MarkScheme, rows: list[Row]) -> None:
    marks = {row.bot: row.mark for row in rows if row.mark}

    def against(number: int, opponent: str) -> Column:
        def cell(row: Row) -> str:
            challenge = marks[row.bot].beats[number]
            return f"{challenge.verdict} {challenge.points:g}"

        return f"v {printable(opponent)}", cell

    columns: list[Column] = [
        ("Entered", lambda row: f"{marks[row.bot].entered:g}"),
        *(against(number, opponent) for number, opponent in enumerate(scheme.beats)),
        ("For rank", lambda row: f"{marks[row.bot].rank:g}"),
        (f"Mark/{scheme.most:g}", lambda row: f"{marks[row.bot].total:g}"),
    ]
    _print_table(console, rows, columns)
    if any(challenge.verdict == "close" for mark in marks.values() for challenge in mark.beats):
        console.print("close: too close to call, so that opponent is not beaten", style="dim")


def _print_head_to_head(console: Console, results: Results) -> None:
    """The columns are headed by short names if those are distinct and fit, and by numbers if not."""
    rows = results.standings
    labels = short_names([row.bot for row in rows]) if len(rows) <= _MOST_NAMED_COLUMNS else None
    if not labels or _ROW_HEADING_WIDTH + sum(cell_len(f"v {label} ") for label in labels) > console.width:
        # Tied bots share a rank, so the rows get the columns' numbers instead.
        rows = [row.model_copy(update={"rank": place}) for place, row in enumerate(rows, 1)]
        labels = [str(row.rank) for row in rows]
    columns = [_against(results, label, opponent) for label, opponent in zip(labels, rows, strict=True)]
    _print_table(console, rows, columns)


def _against(results: Results, label: str, opponent: Row) -> Column:
    def cell(row: Row) -> str:
        if not (counts := results.head_to_head[row.bot].get(opponent.bot)):
            return ""
        if results.rank_by == "wins":
            return f"{share(counts):.0%}"
        digits = payoff_digits(map(results.merit, results.standings))
        return f"{results.head_to_head_payoffs[row.bot][opponent.bot]:+z.{digits}f}"

    return f"v {label}", cell


def _print_table(console: Console, rows: list[Row], columns: list[Column]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading, _ in columns:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        name = printable(row.label) + (" *" if row.could_know_deals else "")
        table.add_row(str(row.rank), name, *(str(cell(row)) for _, cell in columns))
    console.print(table)
