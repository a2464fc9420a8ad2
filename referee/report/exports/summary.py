"""`summary.md`, which a CI job shows."""

import re

from referee.games import GAMES
from referee.report.document import Results, Row
from referee.report.figures import with_margin
from referee.report.gates import Verdict
from referee.report.text import count, printable


def summary(results: Results, verdict: Verdict) -> str:
    earlier = verdict.earlier_ranks
    extent = count(results.matches, "match", "matches") + ("" if results.complete else ", **not finished**")
    lines = [
        f"## {_text(results.name)}",
        "",
        f"{GAMES[results.game].label}, {results.seats} seats, {extent}.",
        "",
    ]
    if verdict.failures:
        lines += ["**Gates failed:**", "", *(f"- {_text(failure)}" for failure in verdict.failures), ""]
    lines += ["| # | Bot | Matches | Score | Rating | Faults |" + " Change |" * (earlier is not None)]
    lines += ["|--:|:--|--:|--:|--:|--:|" + ":--|" * (earlier is not None)]
    for row in results.standings:
        name = _text(row.bot) + " †" * row.could_know_deals
        rating = with_margin(row.rating, row.interval) + " ≈" * (row.separated_from_next is False)
        cells = [row.rank, name, row.matches, f"{row.score:.1%}", rating, row.faults]
        lines.append(
            "| " + " | ".join(map(str, cells if earlier is None else [*cells, _change(row, earlier)])) + " |"
        )
    lines += [
        "",
        "Ratings are Elo with 95% intervals. ≈ marks a bot that is not really separated from the next.",
    ]
    if any(row.could_know_deals for row in results.standings):
        lines.append("† marks one that was entered or changed after the deals were published.")
    lines.append("")
    for title, holders in results.titles.items():
        lines.append(f"- {title.replace('_', ' ').capitalize()}: {', '.join(map(_text, holders))}")
    lines += [f"- Not entered: {_text(a.bot)}: {_text(a.cause.splitlines()[0])}" for a in results.not_entered]
    return "\n".join(lines).rstrip() + "\n"


def _change(row: Row, earlier: dict[str, int]) -> str:
    if row.bot not in earlier:
        return "new"
    gain = earlier[row.bot] - row.rank
    return f"▲ {gain}" if gain > 0 else f"▼ {-gain}" if gain else "="


def _text(text: str) -> str:
    """Markdown's own marks become character references, which no dialect reads as marks."""
    marks = r"[\\`*_\[\]<>&|~#$@!]|:(?=\S)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )"
    return re.sub(marks, lambda mark: f"&#{ord(mark[0])};", printable(text))
