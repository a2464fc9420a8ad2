"""The Submit page, and the requests that its script makes."""

import re
from collections.abc import AsyncIterator

import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from referee.arena.server.check_queue import POSTPONED
from referee.arena.server.refusals import RefusalError, RefusalReason, wrong_token
from referee.arena.server.services import Services
from referee.arena.server.submissions import UploadRequest
from referee.arena.web.page_renderer import PRIVATE, PageRenderer
from referee.arena.web.sign_in import SignIn
from referee.authoring.check_steps import CheckStep
from referee.game.contract import Json
from referee.inputs.text import printable, printable_lines
from referee.store.entrants import Entrant
from referee.store.uploads import Upload, UploadOutcome
from referee.translations.message import Message, message_of, translate

_STATUS = {
    RefusalReason.TOKEN: 401,
    RefusalReason.CLOSED: 403,
    RefusalReason.LIMIT: 429,
    RefusalReason.MACHINE: 507,
}
_UPLOAD_ID = re.compile(r"[0-9a-f]{8,64}")


class UploadRoutes:
    """A request proves its entrant by a bearer token, or by its session and that session's form key."""

    def __init__(self, services: Services, sign_in: SignIn, renderer: PageRenderer) -> None:
        self._services = services
        self._submissions = services.submissions
        self._sign_in = sign_in
        self._renderer = renderer
        self.routes = [
            Route("/submit.html", self._page),
            Route("/submit", self._submit, methods=["POST"]),
            Route("/entrant.json", self._own_bots),
            Route("/uploads/{id}.json", self._progress),
        ]

    async def _page(self, request: Request) -> Response:
        return self._renderer.page(
            request, "submit", upload_mb=self._services.tournament.settings.arena.upload_mb
        )

    async def _own_bots(self, request: Request) -> Response:
        if (entrant := self._entrant(request)) is None:
            return self._refusal(self._unknown_sender(request))
        if reason := self._submissions.closed_reason(entrant):
            return self._refusal(RefusalError(RefusalReason.CLOSED, reason))
        entrants = self._services.entrants
        public_names = entrants.bots_of(entrant)
        bots = [{"uploadName": own, "name": public_names[own]} for own in entrants.submitted_bots(entrant)]
        answer = {
            "name": printable(entrant.name),
            "teammates": [printable(mate.name) for mate in entrants.team_of(entrant) if mate != entrant],
            "bots": bots,
            "mayAdd": len(bots) < self._services.tournament.settings.arena.bots_per_entrant,
        }
        return JSONResponse(answer, headers=PRIVATE)

    async def _submit(self, request: Request) -> Response:
        """The reply has a line of JSON for each step of the check, and the verdict last."""
        submissions, asked = self._submissions, request.query_params
        upload_id = asked["id"] if _UPLOAD_ID.fullmatch(asked.get("id", "")) else ""
        try:
            if (entrant := self._entrant(request)) is None:
                raise self._unknown_sender(request)
            # A browser may send a request again after a broken connection, and even after the deadline.
            if (upload := submissions.uploads.find(entrant, upload_id)) is None:
                submissions.admit(entrant)
                submissions.check_size(int(request.headers.get("content-length", 0)))
                received = await submissions.receive(entrant, request.stream())
                said = UploadRequest(
                    name=asked.get("name", ""),
                    public_name=asked.get("public_name", ""),
                    replaces=asked.get("replaces", ""),
                    is_new="new" in asked,
                    id=upload_id,
                )
                upload = submissions.enqueue(entrant, received, said)
        except RefusalError as refusal:
            return self._refusal(refusal)
        except ClientDisconnect:
            return Response(status_code=400)
        return StreamingResponse(self._lines(upload), media_type="application/x-ndjson")

    async def _lines(self, upload: Upload) -> AsyncIterator[bytes]:
        async for news in self._submissions.queue.follow(upload):
            if isinstance(news, CheckStep):
                yield orjson.dumps(news.translated(self._renderer.language).to_json()) + b"\n"
            elif isinstance(news, Upload):
                yield orjson.dumps(self._last_line(news)) + b"\n"

    def _last_line(self, upload: Upload) -> Json:
        if upload.outcome is UploadOutcome.PENDING:
            return {"postponed": translate(POSTPONED, self._renderer.language)}
        return self._services.verdict(upload)._asdict()

    async def _progress(self, request: Request) -> Response:
        if (entrant := self._entrant(request)) is None:
            return self._refusal(self._unknown_sender(request))
        if (upload := self._submissions.uploads.find(entrant, request.path_params["id"])) is None:
            return JSONResponse({}, 404, PRIVATE)
        progress = {
            "place": self._submissions.queue.place_of(upload),
            "postponed": self._submissions.queue.is_postponed(entrant),
            "steps": [step.to_json() for step in shown_steps(upload, self._renderer.language)],
            "verdict": None if upload.outcome is UploadOutcome.PENDING else self._last_line(upload),
        }
        return JSONResponse(progress, headers=PRIVATE)

    def _entrant(self, request: Request) -> Entrant | None:
        if authorization := request.headers.get("authorization"):
            return self._services.entrants.entrant(authorization.removeprefix("Bearer "))
        if (visitor := self._sign_in.visitor(request)) is None:
            return None
        return visitor.entrant if visitor.has_form_key(request.headers.get("x-form-key", "")) else None

    def _unknown_sender(self, request: Request) -> RefusalError:
        if "x-form-key" in request.headers:
            return RefusalError(RefusalReason.TOKEN, Message("uploads.stale_page"))
        return wrong_token()

    def _refusal(self, refusal: RefusalError) -> Response:
        return PlainTextResponse(
            translate(message_of(refusal), self._renderer.language), _STATUS[refusal.reason], PRIVATE
        )


def shown_steps(upload: Upload, language: str) -> list[CheckStep]:
    steps = (CheckStep.decode(step).translated(language) for step in upload.steps)
    return [CheckStep(*map(printable_lines, step)) for step in steps]
