"""What `referee run` prints when it has finished, or in a dry run."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console

from referee.inputs.text import count, printable
from referee.report.figures import duration
from referee.report.terminal.matches import show_first_faults, show_sheets
from referee.report.terminal.standings import show_standings
from referee.store.store import Store
from referee.tournament.entries import describe_excluded_bot
from referee.tournament.forecast import Forecast
from referee.tournament.results import Results


def show_run(
    console: Console, folder: Path, store: Store, results: Results, gate_failures: Iterable[str]
) -> None:
    show_sheets(console, store.results())
    show_standings(console, results)
    if any(row.faults for row in results.standings):
        show_first_faults(console, store.results())
    if results.seed_drawn and results.seed:
        console.print(f"The seed was {results.seed}", style="dim", soft_wrap=True)
    console.print(f"Results: {folder / 'site' / 'index.html'}", soft_wrap=True)
    for failure in gate_failures:
        console.print(f"Gate failed: {printable(failure)}", style="bold red", soft_wrap=True)


def describe_forecast(forecast: Forecast) -> str:
    state, rules = forecast.state, forecast.state.config.rules
    usual, most = forecast.usual_decisions, rules.most_decisions
    size = f"{count(forecast.matches, 'match', 'matches')} between {len(state.bots)} bots."
    lines = [
        size if forecast.is_exact else f"At most {size}",
        f"Worst case with {count(forecast.jobs, 'job')}, if every answer takes all the time that it may:",
        f"  {duration(forecast.worst_case_s(usual))} for matches of usual length ({usual:,} decisions)",
        f"  {duration(forecast.worst_case_s(most))} for the longest that the rules allow ({most:,})",
    ]
    if forecast.further_duels:
        lines.append(f"Marks that are too close to call may add up to {forecast.further_duels:,} matches.")
    return "\n".join([*lines, *map(describe_excluded_bot, state.excluded)])
