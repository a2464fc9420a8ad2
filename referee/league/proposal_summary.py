"""The Markdown summary of a proposal."""

from collections.abc import Sequence
from pathlib import Path

from referee.league.changes import changed_judging_files
from referee.league.layout import RESULTS
from referee.league.proposal import BrokenProposalError, JudgedBot, Judgement, judge_proposal
from referee.report.exports.summary import SUMMARY, append_job_summary, markdown_text, summary
from referee.report.figures import merit_text
from referee.report.files import write_text
from referee.stats.estimate import Estimate
from referee.tournament.results import Results
from referee.tournament.run import RunOptions


def report_on_proposal(proposal: Path, options: RunOptions) -> tuple[str, list[str]]:
    """Judge the proposal, and write its summary for CI. Returns that text, and each gate that failed."""
    try:
        judgements = list(judge_proposal(proposal, options))
        text = proposal_summary(judgements, changed_judging_files(Path(), proposal))
        failures = [failure for judgement in judgements for failure in judgement.gate_report.failures]
    except BrokenProposalError as error:
        text, failures = broken_summary(error.problems), list(error.problems)
    write_text(RESULTS / SUMMARY, text)
    append_job_summary(RESULTS)
    return text, failures


def proposal_summary(judgements: Sequence[Judgement], judging_files: Sequence[str]) -> str:
    passes = not any(judgement.gate_report.failures for judgement in judgements)
    parts = [f"**This proposal {'passes' if passes else 'fails'}.**"]
    if judging_files:
        files = ", ".join(map(markdown_text, judging_files))
        parts.append(f"> **Review this:** it changes {files}, and so how it is judged.")
    parts += map(_league_summary, judgements)
    return "\n\n".join(parts) + "\n"


def broken_summary(problems: Sequence[str]) -> str:
    listed = "".join(f"- {markdown_text(problem)}\n" for problem in problems)
    return f"**This proposal fails.** Once merged, it would stop the league:\n\n{listed}"


def _league_summary(judgement: Judgement) -> str:
    file, results = markdown_text(judgement.league.file), judgement.results
    if results is None:
        return f"> **Review this:** it removes the league {file}, with its gates."
    parts = [summary(results, judgement.gate_report).rstrip()]
    if judgement.changed_settings:
        keys = ", ".join(map(markdown_text, judgement.changed_settings))
        parts.append(f"**Changed in {file}:** {keys}. The gates of the base still apply.")
    if not judgement.bots:
        return "\n\n".join([*parts, "No bot changed."])
    figure, unit = ("payoff", "mean payoff") if results.rank_by == "payoff" else ("rating", "Elo")
    rows = [f"| Changed bot | What changed | Change in {figure} | Verdict |", "|:--|:--|--:|:--|"]
    rows += ["| " + " | ".join(_cells(bot, results)) + " |" for bot in judgement.bots]
    parts.append("\n".join(rows))
    if any(bot.gain for bot in judgement.bots):
        parts.append(
            "Both versions of a bot played each other and the same opponents, on the same deals, which "
            f"this job drew. The change is in {unit}, with its 95% interval."
        )
    return "\n\n".join([*parts, *(_worst_moves(bot) for bot in judgement.bots if bot.worst_moves)])


def _cells(bot: JudgedBot, results: Results) -> list[str]:
    before, after = bot.change.before, bot.change.after
    if after is None:
        assert before
        is_broken = any(excluded.bot == before.name for excluded in results.not_entered)
        return [
            markdown_text(before.name),
            "not entered" if is_broken else "deleted",
            "",
            "It no longer plays.",
        ]
    name = markdown_text(after.name)
    if before is None:
        row = next(row for row in results.standings if row.bot == after.name)
        merit = merit_text(results.merit(row), results.rank_by)
        how_good = f"with a payoff of {merit}" if results.rank_by == "payoff" else f"rated {merit}"
        return [name, "new", "", f"It enters at rank {row.rank}, {how_good}."]
    what = [f"renamed from {markdown_text(before.name)}"] if before.name != after.name else []
    if not bot.change.is_new_version:
        return [name, *what, "", "It is the same bot."]
    what_text, found = ", ".join([*what, "edited"]), bot.gain
    if found is None:
        return [name, what_text, "", "It was not compared with its previous version."]
    return [name, what_text, merit_text(found, results.rank_by), _verdict(found)]


def _verdict(gain: Estimate) -> str:
    if gain.interval is None:
        return "There are too few different deals to tell."
    if gain.is_above_zero:
        return "**Stronger** than its previous version."
    if gain.is_below_zero:
        return "**Weaker** than its previous version."
    return "No clear difference from its previous version."


def _worst_moves(bot: JudgedBot) -> str:
    lines = [
        f"**Worst moves of {markdown_text(bot.worst_moves[0].mistake.bot)}**",
        "",
        "| Played | Better | Points lost | To see it |",
        "|:--|:--|--:|:--|",
    ]
    for move in bot.worst_moves:
        played, better = (
            markdown_text(", ".join(own)) for own in (move.position.played, move.position.better)
        )
        lines.append(f"| {played} | {better} | {move.mistake.decision.cost:.2f} | `{move.command}` |")
    return "\n".join(lines)
