"""`summary.md`, which a CI job shows."""

import os
import re
from pathlib import Path

from referee.game.registry import game_label
from referee.inputs.text import count, printable
from referee.report.caveats import caveats_of
from referee.report.columns import explain_columns, merit_columns, usage_columns
from referee.report.endings import describe_endings
from referee.store.run_history import GateReport
from referee.tournament.results import Results, Row

SUMMARY = "summary.md"


def summary(results: Results, gate_report: GateReport) -> str:
    earlier = gate_report.earlier_ranks
    extent = count(results.matches, "match", "matches") + ("" if results.complete else ", **not finished**")
    lines = [
        f"## {markdown_text(results.name)}",
        "",
        f"{game_label(results.game)}, {results.seats} seats, {extent}.",
        "",
    ]
    for caveat in caveats_of(results):
        lines += [f"> **Warning:** {caveat}", ""]
    if gate_report.failures:
        lines += [
            "**Gates failed:**",
            "",
            *(f"- {markdown_text(failure)}" for failure in gate_report.failures),
            "",
        ]
    columns, usage = merit_columns(results), usage_columns(results)
    headings = f"| # | Bot | Matches | {' | '.join(column.heading for column in columns)} | Faults |"
    headings += "".join(f" {column.heading} |" for column in usage)
    alignments = "|--:|:--|" + "--:|" * (len(columns) + len(usage) + 2)
    lines += [headings, alignments] if earlier is None else [headings + " Change |", alignments + ":--|"]
    for row in results.standings:
        name = markdown_text(row.label) + (" †" if row.could_know_deals else "")
        figures = [column.text(row) for column in columns]
        figures[-1] += " ≈" if row.separated_from_next is False else ""
        cells = [row.rank, name, row.matches, *figures, row.faults, *(column.text(row) for column in usage)]
        if earlier is not None:
            cells.append(_change(row, earlier))
        lines.append("| " + " | ".join(map(str, cells)) + " |")
    notes = ["Ratings are Elo with 95% intervals."] if results.rank_by == "wins" else []
    notes += [*explain_columns(results), "≈ marks a bot that is not really separated from the next."]
    lines += ["", " ".join(notes)]
    if any(row.could_know_deals for row in results.standings):
        lines.append("† marks one that was entered or changed after the deals were published.")
    lines.append("")
    for title, holders in results.titles.items():
        if holders:
            lines.append(
                f"- {title.replace('_', ' ').capitalize()}: {', '.join(map(markdown_text, holders))}"
            )
    if results.endings:
        lines.append(f"- {markdown_text(describe_endings(results.endings))}")
    lines += [
        f"- Not entered: {markdown_text(a.bot)}: {markdown_text(a.cause.splitlines()[0])}"
        for a in results.not_entered
    ]
    return "\n".join(lines).rstrip() + "\n"


def _change(row: Row, earlier: dict[str, int]) -> str:
    if row.bot not in earlier:
        return "new"
    gain = earlier[row.bot] - row.rank
    return f"▲ {gain}" if gain > 0 else f"▼ {-gain}" if gain else "="


def markdown_text(text: str) -> str:
    """The text, escaped for Markdown. It uses character references, which no dialect reads as markup."""
    marks = r"[\\`*_\[\]<>&|~#$@!]|:(?=\S)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )"
    return re.sub(marks, lambda mark: f"&#{ord(mark[0])};", printable(text))


def append_job_summary(folder: Path) -> None:
    """In a GitHub Actions job, add the folder's summary to the job's page."""
    if job_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(job_summary).open("ab") as page:
            page.write((folder / SUMMARY).read_bytes() + b"\n")
