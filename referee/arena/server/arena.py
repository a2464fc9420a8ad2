"""The arena server's main object, which starts and stops all its other parts."""

import asyncio
import logging
import socket
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import grpc

from referee.arena.final_size import begun_final, plan_of
from referee.arena.ladder.ladder import Ladder
from referee.arena.ladder.remote_seat import RemoteSeat
from referee.arena.ladder.roster import Roster
from referee.arena.retries import MACHINE_FAILURES, first_error, keep_trying
from referee.arena.server.bot_names import BotNames
from referee.arena.server.final import Finals
from referee.arena.server.grpc_service import SERVICE_NAME, ArenaService
from referee.arena.server.live_feed import LiveFeed
from referee.arena.server.match_reader import MatchReader, is_published
from referee.arena.server.options import ServerOptions
from referee.arena.server.outdated_sites import replace_outdated_sites
from referee.arena.server.private_names import hide_private_names
from referee.arena.server.report_worker import ReportWorker
from referee.arena.server.season import check_season, check_uploads_have_a_sandbox, reserve_organiser_names
from referee.arena.server.services import Services
from referee.arena.server.submissions import Submissions
from referee.arena.server.upload_check import UploadChecker
from referee.arena.web.app import web_app
from referee.inputs.address import Address
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable
from referee.inputs.times import show_time
from referee.play.web_server import listen, serving
from referee.report.site.presenter import presenter_of
from referee.runtime.event_loop import all_or_first_error
from referee.runtime.transports.grpc_connection import GrpcConnection
from referee.runtime.transports.grpc_service import play_handler, start_server
from referee.runtime.transports.inbox import Inbox
from referee.store.arena_state import ArenaState
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants
from referee.store.final_plan import save_final_plan
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import LADDER, FolderKind, ScheduleOptions
from referee.tournament.config import Tournament, load_tournament
from referee.tournament.entries import find_entries
from referee.tournament.opening import Run, Workers
from referee.tournament.run import Notify, RunOptions, as_it_began, with_seed
from referee.tournament.schedule import scheduler_of
from referee.translations.message import message_of
from referee.v1.arena_pb2_grpc import add_ArenaServiceServicer_to_server
from referee.workers.helper_process import default_jobs
from referee.workers.pool import tables_that_fit

log = logging.getLogger(__name__)

_POLL_S = 0.5


async def serve_arena(file: Path, out: Path, options: ServerOptions, notify: Notify) -> None:
    """Host the arena that the tournament file describes, until this is cancelled."""
    tournament = load_tournament(file)
    entries = find_entries(tournament)
    if tournament.settings.seed is not None:
        notify("The file's seed is not used: entrants must not be able to know an arena's dice.")
    with open_store(out, create=True, claim=True) as store:
        tournament = as_it_began(tournament, store, notify).without_public_logs()
        check_season(tournament, store, notify)
        reserve_organiser_names(tournament, store, entries.sources.keys())
        hide_private_names(store)
        if options.allow_unsandboxed_uploads:
            entries = entries.trusted()
        else:
            check_uploads_have_a_sandbox(tournament, store)
        jobs = options.jobs or max(tables_that_fit(tournament.config) * 3 // 4, 1)  # the rest is for checks
        tls_files = tuple(options.certificate(out) or ())
        run = await Run(
            tournament, entries, out.resolve(), RunOptions(jobs, notify=notify), tls_files
        ).build()
        run = replace(run, options=RunOptions(jobs, notify=log.warning))
        async with run.open_builder() as builder, run.start() as workers:
            builder.runtime.keep_off_tables(tournament.config, jobs)
            may_fetch = tournament.settings.arena.fetch_dependencies
            roster = Roster(Entrants(store), replace(builder, may_fetch=may_fetch, notify=log.debug), run)
            await roster.build_missing()
            workers = replace(workers, programs=roster.programs, repair=roster.repair)
            await Arena(tournament, store, roster, workers, options).run()


class Arena:
    """A running arena: it connects the ladder, the submissions, the servers and the published pages."""

    def __init__(
        self,
        tournament: Tournament,
        store: Store,
        roster: Roster,
        workers: Workers,
        options: ServerOptions,
    ) -> None:
        settings, config = tournament.settings, tournament.config
        self._tournament = tournament
        self._arena_state = ArenaState(store)
        self._deadlines = Deadlines(store)
        self._roster = roster
        self._pool = workers.pool
        self._options = options
        self._folder = roster.folder
        presenter = presenter_of(config.rules.name, settings.language)
        self._live_feed = LiveFeed(presenter, partial(is_published, store))
        self._report_worker = ReportWorker()
        self._has_news = asyncio.Event()

        schedule = ScheduleOptions(LADDER, settings.deals, settings.partners, settings.seatings)
        state = replace(
            tournament.initial_state((), roster.excluded, roster.organiser_bots),
            schedule=schedule,
            kind=FolderKind.ARENA,
        )
        state = with_seed(state, store, written=None, fresh=False)
        self._deadlines.set_deadline(settings.arena.deadline)
        self._arena_state.set_bots_in_final(settings.arena.bots_in_final)
        self._table_size = scheduler_of(state).table_size
        self._runner = runner = workers.runner(store, RunOptions())
        self._ladder = Ladder(state, roster, runner, self._live_feed.show, self._has_news.set)
        plan = plan_of(tournament, roster.organiser_bots, workers.pool.capacity)
        save_final_plan(store, plan)
        self._finals = Finals(tournament, plan, roster, workers, self._report_worker)
        checker = UploadChecker(store, roster, config, settings.arena)
        may_run_uploads = options.allow_unsandboxed_uploads or roster.builder.runtime.sandboxes(config.limits)
        self._submissions = Submissions(store, checker, settings.arena, may_run_uploads, default_jobs())
        match_reader = MatchReader(self._folder, self._finals)
        self._services = Services(
            tournament, store, roster, self._submissions, self._finals, self._live_feed, match_reader
        )

    async def run(self) -> None:
        """Runs until it is cancelled."""
        await self._runner.check_models()
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._report_worker.stop)
            await replace_outdated_sites(self._folder, self._report_worker)
            self._ladder.follow_roster()
            await self._publish_ladder(at_once=True)
            await self._finals.open()
            stack.push_async_callback(self._submissions.queue.stop)
            self._submissions.queue.resume()
            await self._start_servers(stack)
            stack.push_async_callback(self._report_worker.publish, self._folder, at_once=True)
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(keep_trying("The pages cannot be written", self._keep_publishing))
                    group.create_task(keep_trying("The arena cannot play", self._play_and_poll_store))
            except ExceptionGroup as errors:
                raise first_error(errors) from None

    async def _start_servers(self, stack: AsyncExitStack) -> None:
        certificate, service = self._options.certificate(self._folder), ArenaService(self._services)
        credentials = None
        if certificate:
            credentials = grpc.ssl_server_credentials(
                [(certificate.key.read_bytes(), certificate.chain.read_bytes())]
            )
        services = {SERVICE_NAME: lambda server: add_ArenaServiceServicer_to_server(service, server)}
        server, address = await start_server(
            str(self._options.listen), [play_handler(self._admit_remote_bot)], services, credentials
        )
        stack.push_async_callback(server.stop, 0.5)
        url = await stack.enter_async_context(
            serving(web_app(self._services), self._web_socket(Address.parse(address)), certificate)
        )
        log.info("Entrants connect to %s%s", address, " with TLS" if certificate else "")
        log.info("The site is at %s", url)
        if deadline := self._deadlines.deadline:
            log.info("The deadline is %s", show_time(deadline))
        if reason := self._submissions.closed_reason():
            log.warning("Uploads are refused: %s", reason)
        if not self._deadlines.is_open():
            log.info("`referee close --reopen` accepts submissions again")

    def _web_socket(self, grpc_address: Address) -> socket.socket:
        if self._options.web:
            return listen(self._options.web)
        with suppress(MachineError, OverflowError):
            return listen(grpc_address._replace(port=grpc_address.port + 1))
        return listen(grpc_address._replace(port=0))

    def _admit_remote_bot(self, token: str) -> GrpcConnection | None:
        roster, config, settings = self._roster, self._tournament.config, self._tournament.settings.arena
        if (entrant := roster.entrants.entrant(token)) is None:
            return None
        if not settings.remote_seats or not self._deadlines.is_open(entrant):
            raise InputError("this arena takes no remote bots")
        if self._table_size < config.rules.seats:
            raise InputError("here a bot partners a copy of itself, which a remote bot cannot do")
        connection = GrpcConnection(Inbox(roster.builder.runtime.stopwatch, config.limits.message_kb))
        roster.connect(
            entrant, RemoteSeat(connection, token, settings.latency_ms), BotNames(self._services.store)
        )
        return connection

    async def _keep_publishing(self) -> None:
        while True:
            self._has_news.clear()
            if not await self._publish_ladder():
                raise MachineError("the last ones stay up")
            await self._has_news.wait()

    async def _publish_ladder(self, at_once: bool = False) -> bool:
        if results := await self._report_worker.publish(self._folder, at_once=at_once):
            self._ladder.update_ratings(results)
            if self._services.deciding_final is None:
                self._live_feed.post(results)
        return results is not None

    async def _play_and_poll_store(self) -> None:
        """Play the ladder or the final, whichever the organiser has asked for.

        The store is polled, because `referee close` and `referee invite` write to it from other processes.
        """
        while True:
            self._call_final_if_due()
            final = self._arena_state.final_number
            async with asyncio.TaskGroup() as group:
                play = group.create_task(self._play_final(final) if final else self._play_ladder())
                while self._arena_state.final_number == final:
                    await asyncio.sleep(_POLL_S)
                    self._roster.refresh()
                    self._ladder.follow_roster()
                    self._refresh_live_feed(final)
                    self._call_final_if_due()
                play.cancel()

    def _refresh_live_feed(self, final: int | None) -> None:
        playing = [] if final else sorted(bot.name for bot in self._ladder.bots_in_play())
        is_under_way = final not in self._finals.finished and not self._arena_state.final_problem
        self._live_feed.refresh(playing, final if is_under_way else None)

    def _call_final_if_due(self) -> None:
        is_wanted = self._tournament.settings.arena.final_at_deadline and not self._arena_state.final_number
        if is_wanted and self._deadlines.have_all_passed():
            log.info("The deadline has passed, so the final is called")
            self._deadlines.call_final()

    async def _play_ladder(self) -> None:
        self._has_news.set()
        await all_or_first_error([self._ladder.run(self._pool.capacity), self._keep_cache_in_order()])

    async def _keep_cache_in_order(self) -> None:
        """Only while the ladder plays, since a final may hold bots that have left the roster."""
        while True:
            await asyncio.sleep(_POLL_S)
            await self._submissions.queue.tidy_cache(self._ladder.bots_in_play)
            await self._roster.build_missing()

    async def _play_final(self, number: int) -> None:
        with suppress(InputError):  # only the organiser can mend that, and has been told
            await keep_trying("The final waits", partial(self._try_final, number))

    async def _try_final(self, number: int) -> None:
        self._arena_state.set_final_problem(None)
        try:
            if begun_final(self._folder, number) is None:
                await self._wait_for_checks()
            await self._finals.play(number)
            self._live_feed.post(await self._finals.publish(number))
        except (InputError, *MACHINE_FAILURES) as error:
            if isinstance(error, InputError):
                log.error("The final cannot be played: %s", printable(str(error)))
            self._arena_state.set_final_problem(message_of(error))
            raise
        log.info("The final is over")

    async def _wait_for_checks(self) -> None:
        queue, named = self._submissions.queue, set[Entrant]()
        while waiting := {upload.entrant for _, upload in queue.places}:
            postponed = set(filter(queue.is_postponed, waiting))
            if postponed == waiting and not self._arena_state.final_waits:
                return
            for entrant in postponed - named:
                log.warning(
                    "The final waits for the upload of %s; `referee close --final --no-wait` does not",
                    printable(entrant.name),
                )
            named |= postponed
            await asyncio.sleep(_POLL_S)
