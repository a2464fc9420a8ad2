"""The size of an arena's final: its bound in a large field, and its forecast."""

import math
from dataclasses import replace
from pathlib import Path

from referee.inputs.errors import InputError
from referee.match.scheduled import BotId
from referee.store.arena_state import ArenaState
from referee.store.database import DATABASE
from referee.store.entrants import Entrants
from referee.store.final_plan import FinalPlan, load_final_plan
from referee.store.finals import final_folder
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament
from referee.tournament.forecast import Forecast, forecast_of
from referee.tournament.formats import format_of
from referee.tournament.schedule import scheduler_of
from referee.tournament.settings import MOST_TABLES

_MOST_MATCHES = 100_000
"""As many as `referee run` plays without asking."""
_FEWEST_TABLES_A_BOT = 10
"""With fewer, a rating would say more of a bot's opponents than of the bot."""


def plan_of(tournament: Tournament, organiser_bots: tuple[BotId, ...], jobs: int) -> FinalPlan:
    """A file that says who meets whom, with `format` or `tables`, gets what it says."""
    is_bounded = not tournament.settings.model_fields_set & {"format", "tables"}
    return FinalPlan(
        tournament.initial_state((), (), organiser_bots).schedule, is_bounded, organiser_bots, jobs
    )


def bounded(state: TournamentState) -> TournamentState:
    """A round robin that is too large is cut to a sample, in which every bot sits at as many tables."""
    bots, size = len(state.bots), scheduler_of(state).table_size
    matches, every_table = format_of(state).most_matches(), math.comb(bots, size)
    if matches <= _MOST_MATCHES:
        return state
    affordable = min(_MOST_MATCHES * every_table // matches, MOST_TABLES)
    even_share = bots // math.gcd(bots, size)  # the fewest tables that seat every bot equally often
    fewest_shares = math.ceil(_FEWEST_TABLES_A_BOT * bots / size / even_share)
    tables = even_share * max(affordable // even_share, fewest_shares)
    return replace(state, schedule=replace(state.schedule, tables=tables)) if tables < every_table else state


def final_forecast(arena: Store) -> Forecast | None:
    """Of the final that has been called, or else of one called now.

    It is None before the arena is first served, and while its bots do not fit the format.
    """
    plan, ladder, state = load_final_plan(arena), TournamentState.find(arena), ArenaState(arena)
    if plan is None or ladder is None:
        return None
    if state.final_number and (begun := begun_final(arena.folder, state.final_number)):
        return forecast_of(replace(begun, excluded=()), plan.jobs)
    entries = Entrants(arena).finalists(state.bots_in_final)
    finalists = dict.fromkeys(BotId(own.bot, own.hash) for _, own in entries)
    final = replace(ladder, schedule=plan.schedule, bots=(*plan.organiser_bots, *finalists), excluded=())
    if len(final.bots) < scheduler_of(final).table_size:
        return None
    try:
        return forecast_of(bounded(final) if plan.is_bounded else final, plan.jobs)
    except InputError:
        return None


def begun_final(arena: Path, number: int) -> TournamentState | None:
    """The state of that final, once its bots and its schedule are fixed."""
    if not (final_folder(arena, number) / DATABASE).is_file():
        return None
    with open_store(final_folder(arena, number)) as store:
        return TournamentState.find(store)
