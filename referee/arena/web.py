"""The arena in a browser: the site, what is live, any replay, and the form's upload."""

from pathlib import Path

import orjson
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from referee.arena.gallery import Gallery
from referee.arena.intake import Ground, Intake, RefusalError
from referee.arena.library import Library
from referee.arena.published import Published
from referee.arena.site_files import SiteFiles
from referee.report.site.frames import replay_script
from referee.report.site.pages import FINAL, SITE

_STATUS = {Ground.TOKEN: 401, Ground.CLOSED: 403, Ground.LIMIT: 429}


def web_app(folder: Path, intake: Intake, gallery: Gallery, library: Library) -> Starlette:
    async def live(request: Request) -> Response:
        return Response(gallery.scene.json, media_type="application/json")

    async def replay(request: Request) -> Response:
        def script(published: Published) -> str | None:
            record = published.record(request.path_params["id"])
            return replay_script(record, logs=False) if record else None

        text = await library.read(script)
        return Response(text, 200 if text else 404, media_type="text/javascript")

    async def submit(request: Request) -> Response:
        try:
            entrant = intake.admit(request.headers.get("authorization", "").removeprefix("Bearer "))
            intake.check_size(int(request.headers.get("content-length", 0)))
            upload = await intake.receive(request.stream())
            all_news = intake.examine(entrant, request.query_params.get("name", ""), upload)
        except RefusalError as refusal:
            return PlainTextResponse(str(refusal), _STATUS[refusal.ground])
        except ClientDisconnect:
            return Response(status_code=400)
        lines = (orjson.dumps(news._asdict()) + b"\n" async for news in all_news)
        return StreamingResponse(lines, media_type="application/x-ndjson")

    (folder / FINAL / SITE).mkdir(parents=True, exist_ok=True)
    return Starlette(
        routes=[
            Route("/live.json", live),
            Route("/replays/{id}.js", replay),
            Route("/submit", submit, methods=["POST"]),
            Mount(f"/{FINAL}", SiteFiles(folder / FINAL / SITE)),
            Mount("/", SiteFiles(folder / SITE)),
        ]
    )
