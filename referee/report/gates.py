"""The conditions under which a run exits with 1."""

import math
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from referee.inputs.errors import InputError, located
from referee.inputs.text_files import read_text
from referee.report.document import NotEntered, Results, Row
from referee.report.figures import margin_of
from referee.report.text import count
from referee.tournament.file import GatesForm

_BASELINE_BYTES = 64 << 20


class _Earlier(BaseModel):
    bot: str
    hash: str
    rank: int
    rating: float
    interval: tuple[float, float] | None


class Baseline(BaseModel):
    """As much of an earlier `results.json` as the gates need."""

    game: str
    standings: list[_Earlier]
    not_entered: list[NotEntered]


class Verdict(NamedTuple):
    failures: list[str]
    earlier_ranks: dict[str, int] | None


def read_baseline(path: Path, game: str) -> Baseline:
    with located(f"baseline: {path}: "):
        try:
            baseline = Baseline.model_validate_json(read_text(path, _BASELINE_BYTES))
        except ValidationError as error:
            raise InputError(f"is not a results.json: {error.errors()[0]['msg']}") from None
        if baseline.game != game:
            raise InputError(f"is of {baseline.game}, and this tournament is of {game}")
    return baseline


def judge(results: Results, gates: GatesForm, baseline: Baseline | None, changed_only: bool) -> Verdict:
    earlier = {row.bot: row for row in baseline.standings} if baseline else {}
    rows = {row.bot: row for row in results.standings}
    unchanged = {bot for bot, row in rows.items() if bot in earlier and earlier[bot].hash == row.hash}
    spared = unchanged if changed_only else set()
    failures = []
    for absentee in results.not_entered if gates.builds else ():
        if not (
            changed_only and baseline and any(known.bot == absentee.bot for known in baseline.not_entered)
        ):
            failures.append(f"{absentee.bot} was not entered: {absentee.cause.splitlines()[0]}")
    failures += [
        f"{bot} is not in the standings, and min_rank names it" for bot in gates.min_rank if bot not in rows
    ]
    # Ratings are measured from the field's mean, so the two tables are lined up on the bots that they share.
    anchors = unchanged or rows.keys() & earlier.keys()
    shift = fmean([rows[bot].rating - earlier[bot].rating for bot in anchors] or [0])
    for bot, row in rows.items():
        if bot in spared:
            continue
        if not row.matches and (changed_only or bot in gates.min_rank):
            failures.append(f"{bot} has played no match, so it cannot be judged")
        if gates.faults and row.faults:
            failures.append(f"{bot} made {count(row.faults, 'fault')} ({', '.join(row.fault_reasons)})")
        if row.rank > gates.min_rank.get(bot, row.rank):
            failures.append(f"{bot} ranks {row.rank}, below its min_rank of {gates.min_rank[bot]}")
        if bot in earlier and (drop := _significant_drop(earlier[bot], row, shift)):
            failures.append(f"{bot} is significantly worse than in the baseline, by {drop:.0f} Elo")
    return Verdict(failures, {bot: row.rank for bot, row in earlier.items()} if baseline else None)


def _significant_drop(before: _Earlier, now: Row, shift: float) -> float | None:
    if not (before.interval and now.interval):
        return None
    drop = before.rating + shift - now.rating
    return drop if drop > math.hypot(margin_of(before.interval), margin_of(now.interval)) else None
