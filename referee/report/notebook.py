"""Results as HTML, for a notebook to display. All text goes through `_element`, which escapes it."""

from collections.abc import Iterable, Sequence
from html import escape

from referee.game.contract import OMNISCIENT
from referee.game.registry import find_game
from referee.inputs.text import count, printable_lines
from referee.match.annotation import Annotation
from referee.match.record import PlayedBy, Record, Result
from referee.match.replay import states
from referee.report.columns import explain_columns, merit_columns, usage_columns
from referee.tournament.results import Results


def standings_html(results: Results) -> str:
    columns = [*merit_columns(results), *usage_columns(results)]
    headings = ["Rank", "Bot", "Matches", "Wins", *(column.heading for column in columns), "Faults"]
    rows = (
        [row.rank, row.bot, row.matches, row.wins, *(column.text(row) for column in columns), row.faults]
        for row in results.standings
    )
    played = count(results.matches, "match", "matches")
    if not results.complete:
        played += f" of {results.scheduled:,}"
    return _block(
        _element("strong", f"{results.name}: {results.game}, {played}"),
        _table(headings, rows),
        *(_element("p", sentence) for sentence in explain_columns(results)),
    )


def result_html(result: Result) -> str:
    """Each seat's bot and rank, and any faults."""
    columns: dict[str, Sequence[object]] = {
        "Seat": range(1, len(result.bots) + 1),
        "Bot": result.labels,
        "Rank": result.ranks,
    }
    if result.payoffs:
        columns["Payoff"] = [f"{payoff:g}" for payoff in result.payoffs]
    ending = f", ended by: {result.ending}" if result.ending else ""
    faults = (
        f"Step {fault.replay_step}, {result.bots[fault.seat - 1]}, {fault.reason.value}: {fault.detail}"
        for fault in result.faults
    )
    return _block(
        _element("strong", f"Match {result.id}: {result.game}{ending}"),
        _table(columns, zip(*columns.values(), strict=True)),
        *(_element("p", fault) for fault in faults),
        *(_element("pre", fault.stderr) for fault in result.faults[-1:] if fault.stderr),
    )


def record_html(record: Record) -> str:
    """The result, the last position, and the moves in a list that unfolds."""
    game = find_game(record.result.game)
    *_, (_, last_state) = states(record)
    board = game.board_text(game.encoder.view(last_state.observe(OMNISCIENT).view))
    moves = [
        [index + 1, step.seat, step.text, step.ms, record.annotations.get(index, Annotation()).describe()]
        for index, step in enumerate(record.history)
        if step.by is PlayedBy.BOT
    ]
    summary = _element("summary", count(len(moves), "move"))
    table = _table(["Step", "Seat", "Move", "ms", "Annotation"], moves)
    return result_html(record.result) + _block(_element("pre", board), f"<details>{summary}{table}</details>")


def _block(*parts: str) -> str:
    """The classes keep Jupyter from reading text between two dollar signs as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(_element("th", heading) for heading in headings)
    body = "".join(f"<tr>{''.join(_element('td', cell) for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(printable_lines(str(text)))}</{tag}>"
