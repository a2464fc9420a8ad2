"""Tuning a bot's parameters."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

from referee.api._arguments import MatchKeys, StrPath, check_jobs, check_number, ignore, print_notice
from referee.api._bots import GivenBot, bot_text
from referee.api._signatures import checked
from referee.authoring.tuning.plan import make_plan
from referee.authoring.tuning.result import TuningResult
from referee.authoring.tuning.run import tune_bot
from referee.tournament.run import RunOptions


class Tuning:
    """What `tune` found."""

    def __init__(self, result: TuningResult) -> None:
        self._result = result
        self.parameters: dict[str, float] = dict(result.search.best)
        """The best values that the search found."""
        self.verdict: str = result.verdict
        """`pass` if they beat the starting values, and otherwise `fail` or `inconclusive`."""
        self.warnings: list[str] = result.warnings()
        """A sentence for the bot's faults, and for each value that ended near an end of its range."""
        self.folder: Path = result.folder

    def to_json(self) -> dict[str, Any]:
        """What `referee tune --json` prints."""
        return self._result.to_json()

    def show(self) -> None:
        """Print the verdict and the values, as `referee tune` does."""
        print(self._result.describe())

    def __repr__(self) -> str:
        return f"<Tuning {self.verdict}: {self.parameters}>"


@checked
def tune(
    bot: GivenBot,
    *,
    game: str = "epervier",
    by: str | None = None,
    pairs: int = 2000,
    seed: int | str | None = None,
    out: StrPath | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    on_progress: Callable[[int, int], None] = ignore,
    on_notice: Callable[[str], None] = print_notice,
    **keys: Unpack[MatchKeys],
) -> Tuning:
    """Find the best values for the bot's parameters and test them, as `referee tune` does.

    Called again, it plays only what is missing. `keys` are those of a tournament file.
    """
    check_jobs(jobs)
    check_number("pairs", pairs, 1, 10_000_000)
    plan = make_plan(bot_text(bot), game, by, pairs, seed, keys)
    options = RunOptions(jobs, cluster, notify=on_notice, on_progress=on_progress)
    result = tune_bot(plan, Path(out) if out else None, options)
    for caveat in result.caveats:
        on_notice(caveat)
    return Tuning(result)
