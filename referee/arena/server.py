"""An arena from its start to its stop."""

import asyncio
import json
import logging
import socket
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace

import grpc

from referee.arena.gallery import Gallery
from referee.arena.http import listen, serving
from referee.arena.intake import Intake
from referee.arena.ladder import Ladder
from referee.arena.library import Library
from referee.arena.press import Press
from referee.arena.published import Published
from referee.arena.registry import Registry
from referee.arena.roster import RemoteSeat, Roster
from referee.arena.service import SERVICE_NAME, ArenaService
from referee.arena.tls import Address, Certificate
from referee.arena.web import web_app
from referee.inputs.errors import InputError, MachineError
from referee.match.fixture import Identity
from referee.players.building.build import Builder
from referee.players.host import Host
from referee.players.link import Link
from referee.players.service import play_handler, start_server
from referee.report.results import RESULTS
from referee.report.site.pages import FINAL
from referee.report.text import printable
from referee.stats.ratings import Estimate
from referee.tournament.contest import LADDER, Contest, settle_seed
from referee.tournament.field import Field
from referee.tournament.file import Tournament
from referee.tournament.formats import Plan
from referee.tournament.pool import LocalPool, default_jobs
from referee.tournament.runner import Runner
from referee.tournament.store import Store, open_store
from referee.v1.arena_pb2_grpc import add_ArenaServiceServicer_to_server

log = logging.getLogger(__name__)

_LOOK_S = 0.5


@dataclass(frozen=True)
class Hosting:
    listen: Address
    web: Address | None
    certificate: Certificate | None
    jobs: int | None
    unsandboxed_uploads: bool


class Arena:
    def __init__(self, tournament: Tournament, field: Field, store: Store, hosting: Hosting) -> None:
        self._tournament = tournament
        self._field = field
        self._store = store
        self._hosting = hosting
        self._folder = store.folder.resolve()
        self._secrets = [self._folder, tournament.base, *field.origins, *(hosting.certificate or ())]
        self._pool = LocalPool(
            hosting.jobs or max(default_jobs() - 1, 1)
        )  # a core is left for checks and pages
        self._gallery, self._press, self._news = Gallery(), Press(), asyncio.Event()
        self._on_show = self._folder

    async def run(self) -> None:
        """Until it is cancelled."""
        tournament, store, form = self._tournament, self._store, self._tournament.form
        async with AsyncExitStack() as stack:
            host = await stack.enter_async_context(Host(self._secrets))
            stack.push_async_callback(self._press.stop)
            await stack.enter_async_context(self._pool)
            builder = Builder(
                host, tournament.terms.limits, form.limits.build_s, form.arena.fetch_dependencies
            )
            roster = self._roster = Roster(Registry(store), builder, self._folder, self._field.programs)
            await roster.refresh()
            runner = Runner(store, self._pool, [], self._secrets)
            runner.programs = roster.programs
            plan = Plan(LADDER, form.deals, form.partners, form.seatings)
            self._contest = replace(self._new_contest(store, ()), plan=plan, kind="an arena")
            self._contest.check_folder(store)
            self._ladder = Ladder(self._contest, roster, runner, self._gallery.show, self._news.set)
            self._ladder.follow_roster()
            await self._publish(at_once=True)
            await self._open_doors(stack)
            stack.push_async_callback(self._press.print, self._folder, at_once=True)
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._keep_publishing())
                    group.create_task(self._follow_the_organiser())
            except ExceptionGroup as errors:
                raise _first(errors) from None

    def _new_contest(self, store: Store, bots: tuple[Identity, ...], fresh: bool = False) -> Contest:
        """Its seed is always drawn, and its site shows no logs."""
        contest = self._tournament.contest(bots, tuple(self._field.absent))
        return replace(
            contest, seed=settle_seed(store, None, bots, fresh), site=contest.site._replace(logs=False)
        )

    async def _open_doors(self, stack: AsyncExitStack) -> None:
        hosting, tournament, library = self._hosting, self._tournament, Library(self._folder)
        intake = Intake(
            self._store, self._roster, tournament.terms, tournament.form.arena, hosting.unsandboxed_uploads
        )
        self._intake = intake
        stack.push_async_callback(intake.stop)
        service = ArenaService(self._roster.registry, intake, self._gallery, library)
        credentials = None
        if hosting.certificate:
            chain, key = (path.read_bytes() for path in hosting.certificate)
            credentials = grpc.ssl_server_credentials([(key, chain)])
        more = {SERVICE_NAME: lambda server: add_ArenaServiceServicer_to_server(service, server)}
        server, address = await start_server(
            str(hosting.listen), [play_handler(self._admit)], more, credentials
        )
        stack.push_async_callback(server.stop, 0.5)
        app = web_app(self._folder, intake, self._gallery, library)
        url = await stack.enter_async_context(
            serving(app, self._web_socket(Address.parse(address)), hosting.certificate)
        )
        log.info("Entrants connect to %s%s", address, " with TLS" if hosting.certificate else "")
        log.info("The site is at %s", url)
        if intake.obstacle:
            log.warning("Uploads are refused: %s", intake.obstacle)

    def _web_socket(self, grpc_address: Address) -> socket.socket:
        if self._hosting.web:
            return listen(self._hosting.web)
        with suppress(MachineError, OverflowError):
            return listen(grpc_address._replace(port=grpc_address.port + 1))
        return listen(grpc_address._replace(port=0))

    def _admit(self, token: str) -> Link | None:
        roster, terms, settings = self._roster, self._tournament.terms, self._tournament.form.arena
        if (entrant := roster.registry.entrant(token)) is None:
            return None
        if not settings.remote_seats or self._store.fact("closed"):
            raise InputError("this arena takes no remote bots")
        if self._contest.dealer.table_size < terms.rules.seats:
            raise InputError("here a bot partners a copy of itself, which a remote bot cannot do")
        link = Link(roster.builder.host.stopwatch, terms.limits.message_kb)
        roster.connect(entrant, RemoteSeat(link, token, settings.latency_ms))
        return link

    async def _keep_publishing(self) -> None:
        while True:
            await self._news.wait()
            self._news.clear()
            await self._publish()

    async def _publish(self, at_once: bool = False) -> None:
        folder = self._on_show
        await self._press.print(folder, at_once=at_once)
        if (folder / RESULTS).exists():
            self._gallery.post(folder / RESULTS)
            self._ladder.matchmaker.ratings = {
                Identity(row["bot"], row["hash"]): Estimate(
                    row["rating"], row["interval"] and row["interval"][1] - row["rating"]
                )
                for row in json.loads(self._gallery.standings)["standings"]
            }

    async def _follow_the_organiser(self) -> None:
        """`referee close` and `referee invite` speak through the store."""
        while True:
            final = self._store.fact("final")
            async with asyncio.TaskGroup() as group:
                play = group.create_task(self._play_final(final) if final else self._play_ladder())
                while self._store.fact("final") == final:
                    await asyncio.sleep(_LOOK_S)
                    await self._roster.refresh()
                    self._ladder.follow_roster()
                    self._gallery.clear_away()
                play.cancel()

    async def _play_ladder(self) -> None:
        self._on_show = self._folder
        self._news.set()
        await self._ladder.run(self._pool.capacity)

    async def _play_final(self, number: int) -> None:
        """A tournament like any other, in a folder of its own. It shares deals, so remote bots stay out."""
        await self._intake.finish()
        try:
            with open_store(self._folder / FINAL, create=True, claim=True) as store:
                runner = Runner(store, self._pool, self._roster.programs.values(), self._secrets)
                contest = Contest.load(store) if store.fact("final") == number else self._new_final(store)
                if not contest.complete:
                    if gone := [bot.name for bot in contest.bots if bot not in runner.programs]:
                        raise InputError(f"{', '.join(gone)} can no longer play; reopen, and call another")
                    log.info("The final begins. Its seed's SHA-256 is %s", contest.seed.hash)
                    runner.begin(contest)
                    store.set_fact("final", number)
                    await runner.run(contest)
                Published(store).replace_by_schedule()
        except (InputError, MachineError) as error:
            log.error("The final cannot be played: %s", printable(str(error)))
            return
        self._on_show = self._folder / FINAL
        await self._publish(at_once=True)
        await self._press.print(self._folder, at_once=True)  # which now links to the final
        log.info("The final is over")

    def _new_final(self, store: Store) -> Contest:
        bots = tuple(bot for bot in self._roster.bots if bot in self._roster.programs)
        if len(bots) < (size := self._contest.dealer.table_size):
            raise InputError(f"a table needs {size} bots")
        return self._new_contest(store, bots, fresh=True)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
