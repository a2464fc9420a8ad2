"""The arena's web application: the site, the live feed, the replays and the upload form."""

from pathlib import Path

import orjson
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from referee.arena.server.live_feed import LiveFeed
from referee.arena.server.match_reader import MatchReader
from referee.arena.server.site_files import SiteFiles
from referee.arena.server.submissions import RefusalError, RefusalReason, Submissions
from referee.report.site.frames import replay_script
from referee.report.site.pages import SITE
from referee.store.finals import FINAL
from referee.store.published_matches import PublishedMatches

_STATUS = {RefusalReason.TOKEN: 401, RefusalReason.CLOSED: 403, RefusalReason.LIMIT: 429}


def web_app(
    folder: Path, language: str, submissions: Submissions, live_feed: LiveFeed, match_reader: MatchReader
) -> Starlette:
    async def live(request: Request) -> Response:
        return Response(live_feed.snapshot.json, media_type="application/json")

    async def replay(request: Request) -> Response:
        def script(published: PublishedMatches) -> str | None:
            record = published.record(request.path_params["id"])
            return replay_script(record, language, logs=False) if record else None

        text = await match_reader.read(script)
        return Response(text, 200 if text else 404, media_type="text/javascript")

    async def submit(request: Request) -> Response:
        try:
            entrant = submissions.admit(request.headers.get("authorization", "").removeprefix("Bearer "))
            submissions.check_size(int(request.headers.get("content-length", 0)))
            upload = await submissions.receive(request.stream())
            updates = submissions.check_upload(entrant, request.query_params.get("name", ""), upload)
        except RefusalError as refusal:
            return PlainTextResponse(str(refusal), _STATUS[refusal.reason])
        except ClientDisconnect:
            return Response(status_code=400)
        lines = (orjson.dumps(update.to_json()) + b"\n" async for update in updates)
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
