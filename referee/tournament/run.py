"""The options of a run, and the state that it begins with, given what its results folder already holds."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.inputs.errors import InputError, located
from referee.inputs.json_files import parse_json
from referee.inputs.text_files import read_text
from referee.match import dice
from referee.match.limits import Limits
from referee.runtime.sandbox_check import missing_sandbox
from referee.store.database import DATABASE
from referee.store.store import Store
from referee.store.tournament_state import FolderKind, Seed, TournamentState, drawn_seed
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries, describe_excluded_bot
from referee.tournament.formats import format_of
from referee.tournament.schedule import scheduler_of
from referee.tournament.tabulate import DICE

MODEL_JOBS = 16
"""How many matches with a language model are played at a time, unless the user says."""

Notify = Callable[[str], None]
"""A function that shows the user one line of news."""


@dataclass(frozen=True)
class RunOptions:
    """The options of one run: the flags of `referee run`, and the functions that report progress."""

    jobs: int | None = None
    cluster: str | None = None
    retry_faults: bool = False
    max_minutes: float | None = None
    notify: Notify = lambda notice: None
    on_progress: Callable[[int, int], None] = lambda played, most: None
    started_at: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float | None:
        return self.max_minutes and self.started_at + 60 * self.max_minutes - time.monotonic()

    async def finish_in_time(self, work: Awaitable[None]) -> bool:
        """Await the work. If `max_minutes` runs out first, cancel it and return False."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait_for(task, self.seconds_left)
        except TimeoutError:
            if not task.cancelled():  # the work itself raised it, as a network drive or a cluster may
                raise
        return not task.cancelled()


def draft_state(tournament: Tournament, entries: Entries) -> TournamentState:
    """The tournament with its bots, but with no seed yet. Raises `InputError` if the bots do not fit it."""
    try:
        with located(f"{tournament.label}: "):
            organisers = [bot for bot in entries.bots if bot.name not in entries.students]
            numbers = {own: number for number, own in enumerate(entries.students.values())}
            owners = {bot: numbers[own] for bot, own in entries.students.items()}
            state = tournament.initial_state(entries.bots, tuple(entries.excluded), organisers, owners)
            if state.schedule.format == "gauntlet" and not state.schedule.challengers:
                first_listed = list(entries.sources)[:1]  # even if it failed to build
                state = replace(state, schedule=replace(state.schedule, challengers=first_listed))
            if len(state.bots) < (size := scheduler_of(state).table_size):
                raise InputError(
                    f"bots: a table needs {size} bots and there are {len(state.bots)}; "
                    "a bot may be listed twice"
                )
            if state.schedule.format == "knockout" and state.config.rules.is_cooperative:
                raise InputError("format: a knockout needs losers, and this game is cooperative")
            format_of(state).most_matches()  # this checks the format's keys against the bots
    except InputError as error:
        raise InputError(*map(describe_excluded_bot, entries.excluded), *error.problems) from None
    return state


def as_it_began(tournament: Tournament, store: Store, notify: Notify) -> Tournament:
    """The tournament with what its results folder began with, wherever a change would play it again."""
    earlier = TournamentState.find(store)
    if earlier is None or earlier.config.rules.name != tournament.config.rules.name:
        return tournament
    tournament = keep_cpu_limits(tournament, earlier.config.limits, store.folder, notify)
    tournament = _keep_rules_version(tournament, earlier, store.folder, notify)
    return _keep_sandbox(_keep_pairings(tournament, earlier), earlier)


def _keep_sandbox(tournament: Tournament, earlier: TournamentState) -> Tournament:
    """On a machine that has no sandbox, turning it off changes nothing for the matches."""
    is_turned_off = (earlier.config.limits.sandbox, tournament.config.limits.sandbox) == ("auto", "off")
    if is_turned_off and missing_sandbox(Limits()):
        return tournament.with_limits(sandbox="auto")
    return tournament


def keep_cpu_limits(tournament: Tournament, earlier: Limits, folder: Path, notify: Notify) -> Tournament:
    kept = tournament.with_default_cpu_limits(earlier)
    if (limits := kept.config.limits) != tournament.config.limits:
        notify(
            f"{folder} goes on with cores = {limits.cores} and pause_outside_turn = "
            f"{str(limits.pause_outside_turn).lower()}, as it began. To play it under other limits, "
            "set them or give another --out."
        )
    return kept


def _keep_pairings(tournament: Tournament, earlier: TournamentState) -> Tournament:
    """A format that went by wins, before its game was ranked by payoff, keeps its pairings."""
    is_left_to_game = tournament.settings.rank_by is None and earlier.rank_by is None
    before, now = earlier.schedule, tournament.schedule
    if is_left_to_game and before.reads_results and now.reads_results and before.format == now.format:
        return replace(tournament, schedule=replace(now, decided_by=before.decided_by))
    return tournament


def _keep_rules_version(
    tournament: Tournament, earlier: TournamentState, folder: Path, notify: Notify
) -> Tournament:
    rules = tournament.config.rules
    version = earlier.config.rules.version
    if version >= rules.version:
        return tournament
    can_redeal = earlier.kind is FolderKind.TOURNAMENT and tournament.settings.seed is None
    notify(
        f"{folder} goes on under version {version} of the {rules.label} rules and boards, as it began. "
        f"Version {rules.version} is newer; to play it, "
        + ("add --fresh-deals." if can_redeal else "give another --out.")
    )
    return tournament.under_rules_version(version)


def with_seed(state: TournamentState, store: Store, written: str | None, fresh: bool) -> TournamentState:
    """The state with the written seed, or else the folder's drawn one. Checks that the folder suits it."""
    earlier = TournamentState.find(store)
    if earlier is not None and earlier.kind is not state.kind:
        raise InputError(
            f"{store.folder}: holds {earlier.kind}, which this would replace; give another --out"
        )
    if earlier is None and not fresh:
        _refuse_to_replace_a_lost_seed(store.folder)
    if written is not None:
        return replace(state, seed=Seed(written, drawn=False))
    kept = None if fresh else drawn_seed(store)
    seed = kept or Seed(dice.draw_seed(), drawn=True)
    if not seed.published:
        seed = replace(seed, entered_while_secret=state.bots)
    return replace(state, seed=seed)


def _refuse_to_replace_a_lost_seed(folder: Path) -> None:
    """The hash of a drawn seed is a promise, so a store that lost the seed must not draw another."""
    try:
        was_drawn = parse_json(read_text(folder / DICE))["seed_drawn"]
    except (ValueError, LookupError, TypeError):
        return
    if was_drawn:
        raise InputError(
            f"{folder}: {DICE} has the hash of a drawn seed, but {DATABASE} is empty or was lost. Restore "
            f"{DATABASE} from a backup. To start again on new deals, give another --out, or delete {DICE}"
        )
