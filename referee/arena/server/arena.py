"""The arena server's main object, which starts and stops all its other parts."""

import asyncio
import logging
import socket
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

import grpc

from referee.arena.ladder.ladder import Ladder
from referee.arena.ladder.remote_seat import RemoteSeat
from referee.arena.ladder.roster import Roster
from referee.arena.server.final import play_final
from referee.arena.server.grpc_service import SERVICE_NAME, ArenaService
from referee.arena.server.live_feed import LiveFeed
from referee.arena.server.match_reader import MatchReader
from referee.arena.server.options import ServerOptions
from referee.arena.server.report_worker import ReportWorker
from referee.arena.server.submissions import Submissions
from referee.arena.server.web_app import web_app
from referee.inputs.address import Address
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable
from referee.report.site.presenter import presenter_of
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.runtime.event_loop import all_or_first_error
from referee.runtime.transports.grpc_connection import GrpcConnection
from referee.runtime.transports.grpc_service import play_handler, start_server
from referee.runtime.transports.inbox import Inbox
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants
from referee.store.finals import FINAL
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import LADDER, FolderKind, ScheduleOptions
from referee.tools.web_server import listen, serving
from referee.tournament.builds import build_entries
from referee.tournament.config import Tournament, load_tournament
from referee.tournament.entries import find_entries
from referee.tournament.run import Notify, keep_rules_version, with_seed
from referee.tournament.schedule import scheduler_of
from referee.tournament.stage_runner import StageRunner
from referee.v1.arena_pb2_grpc import add_ArenaServiceServicer_to_server
from referee.workers.pool import LocalPool, Pool, default_jobs

log = logging.getLogger(__name__)

_POLL_S = 0.5


async def serve_arena(file: Path, out: Path, options: ServerOptions, notify: Notify) -> None:
    """Host the arena that the tournament file describes, until this is cancelled."""
    tournament = load_tournament(file)
    entries = find_entries(tournament)
    if tournament.settings.seed is not None:
        notify("The file's seed is not used: entrants must not be able to know an arena's dice.")
    with open_store(out, create=True, claim=True) as store:
        tournament = keep_rules_version(tournament, store, notify).without_public_logs()
        entries = await build_entries(tournament, entries, out, notify)
        secrets = [out.resolve(), tournament.base, *entries.origins, *(options.certificate(out) or ())]
        jobs = options.jobs or max(default_jobs() - 1, 1)  # a core is left for checks and pages
        settings = tournament.settings
        async with BotRuntime(secrets) as runtime, LocalPool(jobs) as pool:
            limits, may_fetch = tournament.config.limits, settings.arena.fetch_dependencies
            builder = Builder(runtime, limits, settings.limits.build_s, may_fetch)
            roster = Roster(Entrants(store), builder, out.resolve(), tournament, entries)
            await roster.refresh()
            await Arena(tournament, store, roster, pool, secrets, options).run()


class Arena:
    """A running arena: it connects the ladder, the submissions, the servers and the published pages."""

    def __init__(
        self,
        tournament: Tournament,
        store: Store,
        roster: Roster,
        pool: Pool,
        secrets: list[Path],
        options: ServerOptions,
    ) -> None:
        self._tournament = tournament
        self._arena_state = ArenaState(store)
        self._roster = roster
        self._pool = pool
        self._secrets = secrets
        self._options = options
        self._folder = roster.folder
        self._displayed_folder = self._folder
        self._live_feed = LiveFeed(presenter_of(tournament.config.rules.name, tournament.settings.language))
        self._report_worker = ReportWorker()
        self._has_news = asyncio.Event()

        settings = tournament.settings
        schedule = ScheduleOptions(LADDER, settings.deals, settings.partners, settings.seatings)
        state = replace(
            tournament.initial_state((), roster.excluded), schedule=schedule, kind=FolderKind.ARENA
        )
        state = with_seed(state, store, written=None, fresh=False)
        self._table_size = scheduler_of(state).table_size
        runner = StageRunner(store, pool, roster.programs, secrets, roster.repair)
        self._ladder = Ladder(state, roster, runner, self._live_feed.show, self._has_news.set)
        self._submissions = Submissions(
            self._arena_state, roster, tournament.config, settings.arena, options.allow_unsandboxed_uploads
        )

    async def run(self) -> None:
        """Runs until it is cancelled."""
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._report_worker.stop)
            self._ladder.follow_roster()
            await self._publish(at_once=True)
            stack.push_async_callback(self._submissions.stop)
            await self._start_servers(stack)
            stack.push_async_callback(self._report_worker.publish, self._folder, at_once=True)
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._keep_publishing())
                    group.create_task(self._play_and_poll_store())
            except ExceptionGroup as errors:
                raise _first_error(errors) from None

    async def _start_servers(self, stack: AsyncExitStack) -> None:
        certificate, match_reader = self._options.certificate(self._folder), MatchReader(self._folder)
        service = ArenaService(self._roster.entrants, self._submissions, self._live_feed, match_reader)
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
        language = self._tournament.settings.language
        app = web_app(self._folder, language, self._submissions, self._live_feed, match_reader)
        url = await stack.enter_async_context(
            serving(app, self._web_socket(Address.parse(address)), certificate)
        )
        log.info("Entrants connect to %s%s", address, " with TLS" if certificate else "")
        log.info("The site is at %s", url)
        if self._submissions.closed_reason:
            log.warning("Uploads are refused: %s", self._submissions.closed_reason)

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
        if not settings.remote_seats or self._arena_state.is_closed:
            raise InputError("this arena takes no remote bots")
        if self._table_size < config.rules.seats:
            raise InputError("here a bot partners a copy of itself, which a remote bot cannot do")
        connection = GrpcConnection(Inbox(roster.builder.runtime.stopwatch, config.limits.message_kb))
        roster.connect(entrant, RemoteSeat(connection, token, settings.latency_ms))
        return connection

    async def _keep_publishing(self) -> None:
        while True:
            await self._has_news.wait()
            self._has_news.clear()
            await self._publish()

    async def _publish(self, at_once: bool = False) -> None:
        folder = self._displayed_folder
        if results := await self._report_worker.publish(folder, at_once=at_once):
            self._live_feed.post(results)
            if folder == self._folder:
                self._ladder.update_ratings(results.standings)

    async def _play_and_poll_store(self) -> None:
        """Play the ladder or the final, whichever the organiser has asked for.

        The store is polled, because `referee close` and `referee invite` write to it from other processes.
        """
        while True:
            final = self._arena_state.final_number
            async with asyncio.TaskGroup() as group:
                play = group.create_task(self._play_final(final) if final else self._play_ladder())
                while self._arena_state.final_number == final:
                    await asyncio.sleep(_POLL_S)
                    await self._roster.refresh()
                    self._ladder.follow_roster()
                    self._live_feed.drop_old_matches()
                play.cancel()

    async def _play_ladder(self) -> None:
        self._displayed_folder = self._folder
        self._has_news.set()
        await all_or_first_error([self._ladder.run(self._pool.capacity), self._keep_tidying_cache()])

    async def _keep_tidying_cache(self) -> None:
        """Only while the ladder plays, since a final may hold bots that have left the roster."""
        while True:
            await asyncio.sleep(_POLL_S)
            await self._submissions.tidy_cache(self._ladder.bots_in_play)

    async def _play_final(self, number: int) -> None:
        await self._submissions.finish()
        try:
            await play_final(number, self._tournament, self._roster, self._pool, self._secrets)
        except (InputError, MachineError) as error:
            log.error("The final cannot be played: %s", printable(str(error)))
            return
        self._displayed_folder = self._folder / FINAL
        await self._publish(at_once=True)
        await self._report_worker.publish(self._folder, at_once=True)  # its pages now link to the final
        log.info("The final is over")


def _first_error(error: BaseException) -> BaseException:
    return _first_error(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
