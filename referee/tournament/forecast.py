"""How many matches a tournament has and how long they could take, worked out without playing any."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from referee.models.ledger import Budget, Ledger
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament
from referee.tournament.duels import Duels
from referee.tournament.entries import find_entries
from referee.tournament.formats import planned_matches
from referee.tournament.model_forecast import ModelForecast, forecast_models
from referee.tournament.run import draft_state
from referee.workers.pool import tables_that_fit


class Forecast(NamedTuple):
    """The size of a tournament, for `referee run --dry-run` and for an arena's final."""

    state: TournamentState
    matches: int
    jobs: int
    further_duels: int
    """How many more matches it has if every result that a mark depends on stays too close to call."""
    models: Sequence[ModelForecast] = ()
    budget: Budget = Budget()

    @property
    def is_exact(self) -> bool:
        """False if `matches` is only an upper bound."""
        return self.state.schedule.format != "knockout" and not self.state.schedule.max_deals

    @property
    def usual_decisions(self) -> int:
        rules = self.state.config.rules
        return min(rules.usual_decisions, rules.most_decisions)

    def worst_case_s(self, decisions: int) -> float:
        """The time that it takes if each match has that many decisions, and each uses all its time.

        Bots with their own clocks are taken to play equally often. Those with no clock are left out.
        """
        config = self.state.config
        seats = config.rules.seats
        clocks = [
            bot.limits.time_control(config.clock) for bot in self.state.bots if not bot.limits.is_untimed
        ]
        match_ms = fmean(clock.longest_match_ms(seats, decisions) for clock in clocks or [config.clock])
        return self.matches * match_ms / 1000 / min(self.jobs, self.matches)


def forecast(tournament: Tournament, jobs: int | None) -> Forecast:
    entries = find_entries(tournament)
    state, budget = draft_state(tournament, entries), tournament.budget
    Ledger(budget).enter(entries.models.values())  # it refuses a cap on money that lacks a price
    whole = forecast_of(state, jobs or tables_that_fit(state.config))
    return whole._replace(models=forecast_models(state, entries.models), budget=budget)


def forecast_of(state: TournamentState, jobs: int) -> Forecast:
    duels = Duels(state)
    return Forecast(state, planned_matches(state), jobs, duels.most_matches - duels.fewest_matches)
