"""What anyone may see: the site, the finals, the replays, the live feed, the rules and the kits."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from referee.arena.server.analyst import Analyst
from referee.arena.server.mark_reader import read_marks
from referee.arena.server.services import Services
from referee.arena.web.page_renderer import PRIVATE, PageRenderer
from referee.arena.web.site_files import SiteFiles
from referee.authoring.kits import kit_manifests, zipped_kit
from referee.game.registry import find_game
from referee.report.files import SITE
from referee.report.site.frames import replay_script
from referee.report.site.rules_page import rules_html
from referee.report.site.words import translations
from referee.store.finals import FINAL, FINALS

SCRIPT = "text/javascript"


class PublicPages:
    """A match's id is looked for in the ladder and in every final, so that a link to it lasts."""

    def __init__(self, services: Services, renderer: PageRenderer) -> None:
        self._services = services
        self._renderer = renderer
        self._analyst = Analyst(renderer.language)
        self._ladder_site = SiteFiles(services.store.folder / SITE)
        self._kits = kit_manifests()
        roots = ("", f"/{FINAL}", f"/{FINALS}/{{number:int}}")
        self.routes = [
            Route("/", self._front_page),
            Route("/index.html", self._front_page),
            Route("/ladder.html", self._ladder),
            Route("/live.json", self._live),
            Route("/status.json", self._status),
            Route("/start", self._start),
            Route("/rules", self._rules),
            Route("/kits/{language}.zip", self._kit),
            *(Route(root + "/replays/{id}.js", self._replay) for root in roots),
            *(Route(root + "/analysis/{id}.js", self._analysis) for root in roots),
            *(Route(root, self._to_final) for root in roots[1:]),
            *(Route(root + "/{path:path}", self._final_file) for root in roots[1:]),
            Mount("/", self._ladder_site),
        ]

    async def _front_page(self, request: Request) -> Response:
        if number := self._services.deciding_final:
            return RedirectResponse(f"/{FINALS}/{number}/", 302)
        return await self._ladder(request)

    async def _ladder(self, request: Request) -> Response:
        return await self._ladder_site.get_response("index.html", request.scope)

    async def _live(self, request: Request) -> Response:
        return Response(self._services.live_feed.snapshot.json, media_type="application/json")

    async def _status(self, request: Request) -> Response:
        status = {
            "edition": self._services.live_feed.standings_version,
            "lines": self._renderer.status(request),
        }
        return JSONResponse(status, headers=PRIVATE)

    async def _start(self, request: Request) -> Response:
        tournament = self._services.tournament
        return self._renderer.page(
            request,
            "start",
            config=tournament.config,
            settings=tournament.settings,
            kits=self._kits,
            deadlines=self._services.deadlines,
            marks=await read_marks(self._services.store.folder),
        )

    async def _rules(self, request: Request) -> Response:
        rules = self._services.tournament.config.rules
        return self._renderer.page(
            request, "rules", text=rules_html(rules.name, self._renderer.language, rules)
        )

    async def _kit(self, request: Request) -> Response:
        if (language := request.path_params["language"]) not in self._kits:
            raise HTTPException(404)
        kit = await asyncio.to_thread(zipped_kit, language, self._renderer.game)
        return Response(kit, media_type="application/zip")

    async def _replay(self, request: Request) -> Response:
        if not (found := await self._services.match_reader.find(request.path_params["id"])):
            raise HTTPException(404)
        script = await asyncio.to_thread(replay_script, found.record, self._renderer.language)
        return Response(script, media_type=SCRIPT)

    async def _analysis(self, request: Request) -> Response:
        found = await self._services.match_reader.find(request.path_params["id"])
        if not found or not find_game(found.record.result.game).evaluator:
            raise HTTPException(404)
        script = await self._analyst.script(found.folder, found.record.result.id)
        return Response(script, 200 if script else 503, media_type=SCRIPT)

    async def _to_final(self, request: Request) -> Response:
        return RedirectResponse(f"{request.url.path}/", 302)

    async def _final_file(self, request: Request) -> Response:
        number, path = (
            request.path_params.get("number", self._services.latest_final),
            request.path_params["path"],
        )
        if folder := self._services.finals.finished.get(number or 0):
            site = SiteFiles(folder / SITE)
            return await site.get_response(
                site.get_path({"path": f"/{path}", "root_path": ""}), request.scope
            )
        if path not in ("", "index.html"):
            raise HTTPException(404)
        words = translations(self._renderer.game, self._renderer.language)
        return self._renderer.page(
            request, "notice", title=words["pages"]["final"], text=words["status"]["no_final"]
        )
