"""What a tuning run found, in words and as JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from referee.authoring.tuning.search import ParameterSearch
from referee.build.manifest import MANIFEST
from referee.game.contract import Json
from referee.inputs.excerpts import excerpt_lines
from referee.inputs.text import count, printable, printable_lines
from referee.report.caveats import describe_caveats
from referee.report.files import write_text
from referee.report.terminal.comparison import describe_verdict
from referee.tournament.sequential_test import SequentialTest

PLOT, SUMMARY, TEST = "course.svg", "tuning.json", "test"
TUNED, START = "tuned", "start"
"""The names under which the bot plays in the final test."""

_NEAR_AN_END = 0.05
_LOG_LINES = 5
_ADVICE = {
    "pass": "Use the tuned values.",
    "fail": "Keep the starting values, or try more --pairs.",
    "inconclusive": "The tuned values are not shown to be better; more --pairs may tell.",
}


@dataclass(frozen=True)
class TuningResult:
    """A finished search, and the test of its values."""

    search: ParameterSearch
    test: SequentialTest | None
    """None if the search ended on the starting values, so that there was nothing to test."""
    folder: Path

    @property
    def verdict(self) -> str:
        return (self.test.verdict if self.test else None) or "inconclusive"

    @property
    def caveats(self) -> list[str]:
        parts = [self.search.tally.counts, *([self.test.tally.counts] if self.test else [])]
        return describe_caveats(sum(it.unsandboxed for it in parts), sum(it.stalled for it in parts))

    def to_json(self) -> Json:
        search, plan = self.search, self.search.plan
        return {
            "version": 1,
            "bot": plan.name,
            "parameters": search.best,
            "start": plan.source.parameters,
            "pairs": plan.pairs,
            "by": plan.by,
            "faults": search.faults,
            "verdict": self.verdict,
            "test": self.test.to_json() if self.test else None,
            "folder": str(self.folder),
            "plot": str(self.folder / PLOT),
        }

    def save(self) -> None:
        course = [{"pairs": pairs, "parameters": values} for pairs, values in self.search.spsa.course]
        write_text(self.folder / SUMMARY, json.dumps(self.to_json() | {"course": course}, indent=2) + "\n")

    def describe(self) -> str:
        lines = [*self.warnings(), self._verdict_line(), f"The plot is {self.folder / PLOT}"]
        if self.test:
            lines += ["", f"The tuned values, for {MANIFEST}:", "", *self._manifest_lines()]
        return printable_lines("\n".join(lines))

    def warnings(self) -> list[str]:
        search = self.search
        lines = [describe_faults(search, self.folder)] if search.faults else []
        if self.test is None:
            return lines
        for bot, faults in self.test.faults.items():
            lines.append(f"In the test, {bot} made {count(faults, 'fault')}; see {self.folder / TEST}")
        for name, value in search.spsa.best.items():
            limits = search.spsa.ranges[name]
            share, is_switch = limits.share_of(value), limits.is_whole and limits.high - limits.low == 1
            if min(share, 1 - share) < _NEAR_AN_END and not is_switch:
                end = "min" if share < 0.5 else "max"
                lines.append(f"{name} ended near its {end}, so a better value may lie outside its range.")
        return lines

    def _verdict_line(self) -> str:
        if self.test is None and self.search.spsa.has_moved:
            return (
                "INCONCLUSIVE: the search ended on the starting values, so there was nothing to test. "
                "Keep them, or try more --pairs."
            )
        if self.test is None:
            return (
                "INCONCLUSIVE: every pair was level, so the values did not move. "
                "Check that the bot reads match_start.parameters in each match, or try more --pairs."
            )
        return f"{self.verdict.upper()}: {describe_verdict(self.test)} {_ADVICE[self.verdict]}"

    def _manifest_lines(self) -> list[str]:
        """A whole number is written without a decimal point, so that it is still one when it is pasted."""
        plan, lines = self.search.plan, ["[parameters]"]
        for name, value in self.search.best.items():
            declared = plan.source.manifest.parameters[name]
            written = int(value) if name in plan.whole_numbers else value
            key = name if name.isascii() and name.isidentifier() else json.dumps(name, ensure_ascii=False)
            lines.append(f"{key} = {{ value = {written!r}, min = {declared.min!r}, max = {declared.max!r} }}")
        return lines


def describe_values(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {value!r}" for name, value in values.items())


def describe_faults(search: ParameterSearch, folder: Path) -> str:
    assert search.first_fault is not None
    fault, match_id, values = search.first_fault
    log = [f"  | {printable(line)}" for line in excerpt_lines(fault.stderr or "", _LOG_LINES)]
    return "\n".join(
        [
            f"The bot made {count(search.faults, 'fault')} in the search, where a forfeit counts as a loss.",
            f"The first was with {describe_values(values)}: {fault.reason}: {printable(fault.detail)}",
            *log,
            f"`referee replay` shows it, given the folder {folder}, the id {match_id} "
            f"and --step {fault.replay_step}.",
        ]
    )
