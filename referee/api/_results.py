"""Reading a results folder."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from referee.api._arguments import StrPath
from referee.api._match_records import MatchRecord, MatchSummary
from referee.api._signatures import checked
from referee.report.notebook import standings_html
from referee.report.terminal.matches import plain_console
from referee.report.terminal.runs import show_run
from referee.store.opening import open_store
from referee.store.record_lookup import load_record
from referee.store.run_history import GateReport, load_gate_report
from referee.tournament.results import Results
from referee.tournament.tabulate import tabulate


@dataclass(frozen=True)
class Standing:
    """One bot's row in the standings."""

    rank: int
    bot: str
    matches: int
    wins: int
    score: float
    """The mean share of opponents that it outranked, from 0 to 1. A tie counts half."""
    rating: float
    """In Elo. The mean of all the bots is 0."""
    interval: tuple[float, float] | None
    """The rating's 95% interval, or None if there are too few deals to tell."""
    faults: int
    payoff: float | None = None
    """Its mean payoff for a match, or None in a game that has no payoffs."""
    payoff_interval: tuple[float, float] | None = None
    adjusted_payoff: float | None = None
    """The mean that it would have against the whole field, if the bots are ranked by that."""
    adjusted_payoff_interval: tuple[float, float] | None = None
    rating_bound: str | None = None
    """`lower` if it won every match and `upper` if it lost every one: the end of `interval` that is known."""
    tokens: int | None = None
    """The tokens that it used, or None unless it is a language model."""
    cost: float | None = None
    retries: int | None = None


class _Standings(list[Standing]):
    """A list that a notebook shows as a table."""

    def __init__(self, results: Results) -> None:
        super().__init__(
            Standing(**{field.name: getattr(row, field.name) for field in fields(Standing)})
            for row in results.standings
        )
        self._results = results

    def _repr_html_(self) -> str:
        return standings_html(self._results)


class TournamentResults:
    """The results of a tournament. `run_tournament` and `open_results` return one."""

    def __init__(self, folder: Path, results: Results, gate_report: GateReport) -> None:
        self._results = results
        self._absolute_folder = folder.resolve()
        self.folder: Path = folder
        self.name: str = results.name
        self.game: str = results.game
        self.complete: bool = results.complete
        """False if the run was cut short. Running it again plays the rest."""
        self.standings: list[Standing] = _Standings(results)
        """The best bot first."""
        self.gate_failures: list[str] = gate_report.failures
        """A sentence for each gate that failed."""

    def matches(self) -> list[MatchSummary]:
        """The matches that count, in the order of the schedule."""
        with open_store(self._absolute_folder) as store:
            return [MatchSummary(result) for result in store.results()]

    @checked
    def record(self, id: str) -> MatchRecord:
        """One whole match, verified. The first few digits of its id are enough."""
        return MatchRecord(load_record(self._absolute_folder, id))

    def to_json(self) -> dict[str, Any]:
        """All that `results.json` holds."""
        return self._results.model_dump(mode="json")

    def show(self) -> None:
        """Print the results, as `referee run` does."""
        with open_store(self._absolute_folder) as store:
            show_run(plain_console(), self.folder, store, self._results, self.gate_failures)

    def __repr__(self) -> str:
        return (
            f"<TournamentResults {self.name!r}: {len(self.standings)} bots, {self._results.matches} matches>"
        )

    def _repr_html_(self) -> str:
        return standings_html(self._results)


@checked
def open_results(out: StrPath) -> TournamentResults:
    """Read a results folder, or an arena's. Nothing is played or written."""
    with open_store(Path(out)) as store, store.snapshot():
        return TournamentResults(store.folder, tabulate(store), load_gate_report(store))
