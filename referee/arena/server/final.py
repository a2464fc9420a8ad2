"""An arena's finals. Each is an ordinary tournament, in a folder of its own and on new deals."""

import asyncio
import logging
from dataclasses import replace
from pathlib import Path

from referee.arena.final_size import bounded
from referee.arena.ladder.roster import Roster
from referee.arena.server.report_worker import ReportWorker
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable
from referee.match.scheduled import BotId
from referee.report.files import write_text
from referee.report.grades import grade_sheet
from referee.report.terminal.runs import describe_forecast
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entry
from referee.store.final_plan import FinalPlan
from referee.store.finals import (
    GRADES,
    copy_latest_final,
    entries_of,
    final_folder,
    finished_finals,
    number_old_final,
    roll_of,
    save_entries,
    save_roll,
)
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament
from referee.tournament.entries import excluded_bot
from referee.tournament.forecast import forecast_of
from referee.tournament.opening import Workers
from referee.tournament.results import Results
from referee.tournament.run import RunOptions, with_seed
from referee.tournament.schedule import scheduler_of
from referee.translations.message import Message

log = logging.getLogger(__name__)


class Finals:
    """Plays and publishes finals, and knows how far they have got."""

    def __init__(
        self,
        tournament: Tournament,
        plan: FinalPlan,
        roster: Roster,
        workers: Workers,
        report_worker: ReportWorker,
    ) -> None:
        self.finished: dict[int, Path] = {}
        """The folders of the finals that are over and published, in order."""
        self.progress = (0, 0)
        """Of the final under way: the matches that are played, and the most that it can have."""
        self.entries: dict[int, list[Entry]] = {}
        """Whose bots a final has, once it has begun."""
        self._tournament = tournament
        self._plan = plan
        self._roster = roster
        self._workers = workers
        self._report_worker = report_worker

    async def open(self) -> None:
        """Find the earlier finals, and publish one that a stopped server left unpublished."""
        arena = self._roster.folder
        await asyncio.to_thread(number_old_final, arena)
        for number, folder in finished_finals(arena).items():
            with open_store(folder) as store:
                self.entries[number] = entries_of(store, self._roster.entrants.versions())
            if (folder / GRADES).is_file():
                self.finished[number] = folder
                continue
            try:
                await self.publish(number)
            except (InputError, MachineError, OSError) as error:
                log.error("Final %d could not be published: %s", number, printable(str(error)))
        await asyncio.to_thread(copy_latest_final, arena)

    async def play(self, number: int) -> None:
        """Play that final, or what is left of it.

        Remote bots are left out, because all the tables play the same deals and they could remember them.
        """
        roster, self.progress = self._roster, (0, 0)
        with open_store(final_folder(roster.folder, number), create=True, claim=True) as store:
            state = TournamentState.find(store) or await self._new_state(number, store)
            self.entries[number] = entries_of(store, roster.entrants.versions())
            if state.complete:
                return
            for _, version in self.entries[number]:
                if BotId(version.bot, version.hash) in state.bots:
                    await roster.build(version)  # even if it has been withdrawn or replaced since
            if gone := [bot.name for bot in state.bots if bot not in roster.programs]:
                raise InputError(Message("finals.bots_changed", bots=", ".join(gone)))
            for line in describe_forecast(
                forecast_of(replace(state, excluded=()), self._plan.jobs)
            ).splitlines():
                log.info("Final %d: %s", number, line.strip())
            options = RunOptions(notify=log.info, on_progress=self._note_progress)
            await self._workers.play(state, store, options, lambda: log.info("The final begins"))
            if not TournamentState.load(store).complete:
                raise InputError(Message("finals.budget_reached"))

    async def publish(self, number: int) -> Results:
        arena = self._roster.folder
        folder = final_folder(arena, number)
        with open_store(folder) as store:
            PublishedMatches(store).replace_by_schedule()
        if (results := await self._report_worker.publish(folder, at_once=True)) is None:
            raise MachineError("its pages could not be written")
        if not (folder / GRADES).is_file():
            has_entrants = bool(self._roster.entrants.listed())  # an organiser's trial run has none
            sheet = await asyncio.to_thread(grade_sheet, arena, number) if has_entrants else None
            write_text(folder / GRADES, sheet.to_csv() if sheet else "")
        await asyncio.to_thread(copy_latest_final, arena)
        self.finished[number] = folder
        return results

    async def _new_state(self, number: int, store: Store) -> TournamentState:
        roster, excluded = self._roster, list(self._roster.excluded)
        await roster.forget_lost_builds()
        taken = {bot.name for bot in roster.organiser_bots}
        entries = roster.entrants.finalists(self._tournament.settings.arena.bots_in_final)
        self.entries[number], roll = entries, roll_of(roster.entrants)
        for version in dict.fromkeys(version for _, version in entries):
            try:
                if version.bot in taken:
                    raise InputError(Message("finals.name_taken"))
                await roster.build(version)
            except InputError as error:
                excluded.append(excluded_bot(version.bot, error, roster.folder))
        left_out = {bot for bot, _ in excluded}
        entered = dict.fromkeys(BotId(own.bot, own.hash) for _, own in entries if own.bot not in left_out)
        owners = {version.bot: entrant.id for entrant, version in entries}
        state = self._tournament.initial_state(
            (*roster.organiser_bots, *entered), tuple(excluded), roster.organiser_bots, owners
        )
        if len(state.bots) < (size := scheduler_of(state).table_size):
            raise InputError(Message("finals.too_few_bots", size=size))
        if self._plan.is_bounded:
            state = bounded(state)
        with store.transaction():
            ArenaState(store).set_final_number(number)
            save_entries(store, entries)
            save_roll(store, roll)
        return with_seed(state, store, written=None, fresh=True)

    def _note_progress(self, played: int, most: int) -> None:
        self.progress = (played, most)
