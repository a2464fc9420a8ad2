"""The Markdown summary of a proposal."""

from collections.abc import Sequence

from referee.report.exports.summary import markdown_text, summary
from referee.report.figures import with_margin
from referee.tools.league.proposal import JudgedBot, Judgement
from referee.tournament.results import Results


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
    rows = ["| Changed bot | What changed | Change in rating | Verdict |", "|:--|:--|--:|:--|"]
    rows += ["| " + " | ".join(_cells(bot, results)) + " |" for bot in judgement.bots]
    parts.append("\n".join(rows))
    if any(bot.rating_change for bot in judgement.bots):
        parts.append(
            "Both versions of a bot played each other and the same opponents, on the same deals, which "
            "this job drew. The change is in Elo, with its 95% interval."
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
        return [
            name,
            "new",
            "",
            f"It enters at rank {row.rank}, rated {with_margin(row.rating, row.interval)}.",
        ]
    what = [f"renamed from {markdown_text(before.name)}"] if before.name != after.name else []
    if not bot.change.has_new_files:
        return [name, *what, "", "It is the same bot."]
    what_text, found = ", ".join([*what, "edited"]), bot.rating_change
    if found is None:
        return [name, what_text, "", "It was not compared with its previous version."]
    if found.margin is None:
        return [name, what_text, f"{found.value:+z.0f}", "There are too few different deals to tell."]
    verdict = (
        "**Stronger** than"
        if found.is_gain
        else "**Weaker** than"
        if found.is_loss
        else "No clear difference from"
    )
    return [name, what_text, f"{found.value:+z.0f} ± {found.margin:.0f}", f"{verdict} its previous version."]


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
