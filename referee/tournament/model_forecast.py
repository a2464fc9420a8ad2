"""What a tournament's language models are likely to use, worked out without calling any."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from referee.match.usage import Prices, Usage
from referee.models.estimate import estimate_seat
from referee.models.model import Model
from referee.store.tournament_state import TournamentState
from referee.tournament.formats import RoundRobin, format_of, planned_matches
from referee.tournament.schedule import scheduler_of

_TABLES_COUNTED = 100_000


class ModelForecast(NamedTuple):
    """One model's part of a tournament."""

    bot: str
    decisions: int
    likely: Usage
    longest: Usage
    """Its usage if every reply takes all of `max_tokens`."""
    prices: Prices | None


def forecast_models(state: TournamentState, models: Mapping[str, Model]) -> list[ModelForecast]:
    seats_at_its_table = state.config.rules.seats / scheduler_of(state).table_size
    forecasts = []
    for name, model in models.items():
        seat = estimate_seat(model, state.config)
        decisions = (
            planned_matches(state) * _share_of_tables(state, name) * seats_at_its_table * seat.decisions
        )
        longest = Usage(seat.likely.input_tokens, model.settings.max_tokens)
        forecasts.append(
            ModelForecast(name, round(decisions), seat.likely * decisions, longest * decisions, model.prices)
        )
    return forecasts


def _share_of_tables(state: TournamentState, name: str) -> float:
    """Where the tables depend on results, every bot is taken to play equally often."""
    tournament_format = format_of(state)
    if not isinstance(tournament_format, RoundRobin):
        return tournament_format.scheduler.table_size / len(state.bots)
    number = [bot.name for bot in state.bots].index(name)
    groups = list(islice(tournament_format.groups(), _TABLES_COUNTED))
    return sum(group.count(number) for group in groups) / len(groups)
