"""Gates: the conditions under which a run exits with 1."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated

from pydantic import BaseModel, FailFast, ValidationError

from referee.game.payoffs import RankBy
from referee.inputs.errors import InputError, located
from referee.inputs.json_files import JSON_FILE_BYTES, parse_json
from referee.inputs.text import count
from referee.inputs.text_files import read_text
from referee.stats.estimate import Estimate, Interval
from referee.store.run_history import GateReport
from referee.tournament.config import Tournament
from referee.tournament.results import NotEntered, Results
from referee.tournament.settings import GateSettings


class _BaselineRow(BaseModel):
    bot: str
    hash: str
    rank: int
    matches: int = 1
    rating: float
    interval: Interval | None
    payoff: float | None = None
    payoff_interval: Interval | None = None
    adjusted_payoff: float | None = None
    adjusted_payoff_interval: Interval | None = None

    def merit(self, rank_by: RankBy) -> Estimate:
        if rank_by == "wins":
            return Estimate(self.rating, self.interval)
        if self.adjusted_payoff is not None:
            return Estimate(self.adjusted_payoff, self.adjusted_payoff_interval)
        return Estimate(self.payoff or 0.0, self.payoff_interval)


class Baseline(BaseModel):
    """The part of an earlier `results.json` that the gates need."""

    game: str
    standings: Annotated[list[_BaselineRow], FailFast()]
    not_entered: Annotated[list[NotEntered], FailFast()]


@dataclass(frozen=True)
class Gates:
    """The gates of one run."""

    settings: GateSettings
    baseline: Baseline | None
    changed_only: bool
    is_relative: bool
    """Whether one bot can gain only what the others lose."""

    def check(self, results: Results) -> GateReport:
        return _check_gates(results, self)


def read_gates(tournament: Tournament, baseline: Path | None, changed_only: bool) -> Gates:
    """Read the tournament's gates. A `baseline` given here replaces the one that its file names."""
    settings = tournament.settings.gates
    if baseline is None and settings.baseline:
        baseline = tournament.base / settings.baseline.replace("\\", "/")
    if changed_only and not baseline:
        raise InputError("--changed-only: needs a --baseline, to tell which bots have changed")
    earlier = _read_baseline(baseline, tournament) if baseline else None
    is_relative = tournament.rank_by == "wins" or tournament.config.rules.is_constant_sum
    return Gates(settings, earlier, changed_only, is_relative)


def _read_baseline(path: Path, tournament: Tournament) -> Baseline:
    game = tournament.config.rules.name
    with located(f"baseline: {path}: "):
        try:
            baseline = Baseline.model_validate(parse_json(read_text(path, JSON_FILE_BYTES)))
        except ValidationError as error:
            raise InputError(f"is not a results.json: {error.errors()[0]['msg']}") from None
        if baseline.game != game:
            raise InputError(f"is of {baseline.game}, and this tournament is of {game}")
        if tournament.rank_by == "payoff" and any(
            row.matches and row.payoff is None for row in baseline.standings
        ):
            raise InputError(
                "has no payoffs, which this tournament is ranked by; `referee report` on its folder adds "
                'them, or else set rank_by = "wins"'
            )
    return baseline


def _check_gates(results: Results, gates: Gates) -> GateReport:
    baseline, changed_only = gates.baseline, gates.changed_only
    earlier = {row.bot: row for row in baseline.standings} if baseline else {}
    rows = {row.bot: row for row in results.standings}
    unchanged = {bot for bot, row in rows.items() if bot in earlier and earlier[bot].hash == row.hash}
    exempt = unchanged if changed_only else set()
    known_broken = {known.bot for known in baseline.not_entered} if changed_only and baseline else set()
    failures = failed_gates(results, gates.settings, exempt, known_broken, must_have_played=changed_only)
    before = {bot: earlier[bot].merit(results.rank_by) for bot in rows if bot in earlier}
    now = {bot: results.merit(rows[bot]) for bot in before}
    # A bot's figure moves when its opponents change, so the two runs are aligned on the bots they share.
    # Where all can gain or lose together, aligning the same bots would hide what a changed one did.
    shift = fmean([now[bot].value - before[bot].value for bot in unchanged or before] or [0])
    is_absolute = not gates.is_relative and rows.keys() == earlier.keys()
    for bot in before:
        own_shift = 0 if is_absolute and bot not in unchanged else shift
        if bot not in exempt and (drop := _significant_drop(before[bot], now[bot], own_shift)):
            failures.append(describe_drop(bot, drop, results.rank_by))
    return GateReport(failures, {bot: row.rank for bot, row in earlier.items()} if baseline else None)


def failed_gates(
    results: Results,
    gates: GateSettings,
    exempt: Collection[str],
    known_broken: Collection[str],
    *,
    must_have_played: bool,
) -> list[str]:
    """The failures of all the gates but the baseline. A bot that is `known_broken` need not be entered."""
    rows = {row.bot: row for row in results.standings}
    failures = [
        f"{excluded_bot.bot} was not entered: {excluded_bot.cause.splitlines()[0]}"
        for excluded_bot in results.not_entered
        if gates.builds and excluded_bot.bot not in known_broken
    ]
    failures += [
        f"{bot} is not in the standings, and min_rank names it" for bot in gates.min_rank if bot not in rows
    ]
    for bot, row in rows.items():
        if bot in exempt:
            continue
        if not row.matches and (must_have_played or bot in gates.min_rank):
            failures.append(f"{bot} has played no match, so it cannot be judged")
        if gates.faults and row.faults:
            failures.append(f"{bot} made {count(row.faults, 'fault')} ({', '.join(row.fault_reasons)})")
        if row.rank > gates.min_rank.get(bot, row.rank):
            failures.append(f"{bot} ranks {row.rank}, below its min_rank of {gates.min_rank[bot]}")
    return failures


def describe_drop(bot: str, drop: float, rank_by: RankBy) -> str:
    amount = f"{drop:.3g} a match in payoff" if rank_by == "payoff" else f"{drop:.0f} Elo"
    return f"{bot} is significantly worse than in the baseline, by {amount}"


def _significant_drop(before: Estimate, now: Estimate, shift: float) -> float | None:
    if not (before.interval and now.interval):
        return None
    drop = before.value + shift - now.value
    return drop if drop > math.hypot(before.value - before.interval[0], now.interval[1] - now.value) else None
