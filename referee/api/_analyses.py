"""Saying why a bot lost."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.api._arguments import StrPath, check_jobs, check_number, ignore
from referee.api._bots import GivenBot, played_name
from referee.api._signatures import checked
from referee.authoring.analyse import Findings, analyse_folder, analyse_record
from referee.authoring.saved_positions import add_positions
from referee.report.terminal import analysis as terminal
from referee.report.terminal.matches import plain_console


@dataclass(frozen=True)
class CostlyMove:
    """A move that gave up points, by the game's evaluator."""

    match_id: str
    bot: str
    step: int
    move: str
    best: str
    cost: float
    debug_command: str
    """The `referee rerun` command that stops the bot there in a debugger."""


class Analysis:
    """What `analyse` found."""

    def __init__(self, findings: Findings, is_folder: bool) -> None:
        self._findings = findings
        self._is_folder = is_folder
        mistakes = ((*move.mistake, move.debug_command) for move in findings.worst)
        self.worst: list[CostlyMove] = [
            CostlyMove(match_id, bot, decision.step, decision.move, decision.best, decision.cost, command)
            for match_id, bot, decision, command in mistakes
        ]
        """The costliest move first."""

    @checked
    def save_positions(self, path: StrPath) -> int:
        """Add the worst moves' positions to a file, for `check` and `start`. Returns how many were new."""
        return add_positions(Path(path), [move.test for move in self._findings.worst])

    def to_json(self) -> dict[str, Any]:
        """What `referee analyse --json` prints."""
        return self._findings.to_json()

    def show(self) -> None:
        """Print the analysis, as `referee analyse` does."""
        findings, console = self._findings, plain_console()
        rules = findings.summary.rules
        if self._is_folder:
            terminal.show_summary(console, findings.summary)
        else:
            terminal.show_match_analysis(console, findings.matches[0], rules, findings.bot)
        terminal.show_points_lost(console, findings.summary)
        for place, move in enumerate(findings.worst, 1):
            terminal.show_mistake(
                console, place, move.mistake, move.position, [move.command, move.debug_command]
            )
        console.out(terminal.describe_method(rules))
        if not self._is_folder:
            console.out(terminal.describe_skill_and_luck(findings.matches[0], rules, findings.bot))


@checked
def analyse(
    path: StrPath,
    match_id: str | None = None,
    *,
    bot: GivenBot | None = None,
    worst: int = 5,
    jobs: int | None = None,
    keep_matches: bool = True,
    on_progress: Callable[[int, int], None] = ignore,
) -> Analysis:
    """Work out what each move cost and how lucky each roll was, as `referee analyse` does.

    `path` is a record or a results folder, of which `match_id` picks one match. Without `keep_matches`,
    `to_json` leaves out each match of a folder, which saves memory.
    """
    check_jobs(jobs)
    check_number("worst", worst, 0, 1000)
    name = None if bot is None else played_name(bot)
    if Path(path).is_dir() and match_id is None:
        return Analysis(
            analyse_folder(Path(path), name, worst, jobs, on_progress, keep_matches), is_folder=True
        )
    return Analysis(analyse_record(Path(path), match_id, name, worst), is_folder=False)
