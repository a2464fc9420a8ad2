"""What `referee run` prints when it has finished, or in a dry run."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console

from referee.inputs.text import count, printable
from referee.match.usage import Prices, Usage, cost_text
from referee.models.ledger import Budget
from referee.report.figures import duration
from referee.report.terminal.matches import show_first_faults, show_sheets
from referee.report.terminal.standings import show_standings
from referee.store.store import Store
from referee.tournament.entries import describe_excluded_bot
from referee.tournament.forecast import Forecast
from referee.tournament.model_forecast import ModelForecast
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
    if forecast.models:
        lines += _describe_models(forecast.models, forecast.budget)
    return "\n".join([*lines, *map(describe_excluded_bot, state.excluded)])


def _describe_models(models: Sequence[ModelForecast], budget: Budget) -> list[str]:
    lines = [
        "That leaves out the wait for language models. Their tokens, estimated from matches of random moves:"
    ]
    for model in models:
        lines += [
            f"  {printable(model.bot)}, in about {count(model.decisions, 'decision')}:",
            f"    {_amount(model.likely, model.prices)} with replies of ordinary length",
            f"    {_amount(model.longest, model.prices)} if every reply takes all of max_tokens",
        ]
    tokens = sum(model.likely.tokens for model in models)
    cost = sum(model.prices.cost(model.likely) for model in models if model.prices)
    share = min(
        (budget.tokens or math.inf) / max(tokens, 1), (budget.cost or math.inf) / cost if cost else math.inf
    )
    limits = [
        f"{budget.tokens:,} tokens" if budget.tokens else "",
        f"a cost of {cost_text(budget.cost)}" if budget.cost else "",
    ]
    verdict = "should be enough" if share >= 1 else f"would stop the run after about {share:.0%} of that"
    return [*lines, f"The budget, {' and '.join(filter(None, limits))}, {verdict}."]


def _amount(usage: Usage, prices: Prices | None) -> str:
    tokens = f"{float(f'{usage.tokens:.2g}'):,.0f} tokens"  # two digits are all that the estimate has
    return f"{tokens} (cost {cost_text(prices.cost(usage))})" if prices else tokens
