"""The organiser's page: who has submitted, the queue, extensions, the final and the grades."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from referee.arena.extensions import extend_until
from referee.arena.final_size import final_forecast
from referee.arena.server.services import Services
from referee.arena.web.entrant_pages import whole_number
from referee.arena.web.entrant_rows import FILTERS, entrant_rows
from referee.arena.web.page_renderer import PRIVATE, PageRenderer
from referee.arena.web.sign_in import SignIn
from referee.arena.web.upload_routes import shown_steps
from referee.inputs.errors import InputError
from referee.report.grades import grade_sheet
from referee.store.uploads import Upload
from referee.translations.message import message_of

_ENTRANTS_A_PAGE = 50
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class OrganiserPages:
    """Each of its forms does what one of the organiser's commands does."""

    def __init__(self, services: Services, sign_in: SignIn, renderer: PageRenderer) -> None:
        self._services = services
        self._sign_in = sign_in
        self._renderer = renderer
        self.routes = [
            Route("/organiser", self._page),
            Route("/organiser", self._act, methods=["POST"]),
            Route("/organiser/grades.csv", self._grades),
            Route("/organiser/grades.xlsx", self._grades),
        ]

    async def _page(self, request: Request, problem: str = "") -> Response:
        self._sign_in.check_is_organiser(request)
        services, queue = self._services, self._services.submissions.queue
        marked_final = services.deciding_final or 0
        marks, entries = await services.marks(marked_final)
        marked_bots = defaultdict(list)
        for entrant, version in entries:
            marked_bots[entrant].append(version.bot)
        return self._renderer.page(
            request,
            "organiser",
            400 if problem else 200,
            **self._table_of_entrants(request.query_params),
            problem=problem,
            marks=marks,
            marked_final=marked_final,
            marked_bots=marked_bots,
            why_refused=self._why_refused,
            queue=queue.places,
            postponed={upload.entrant for _, upload in queue.places if queue.is_postponed(upload.entrant)},
            forecast=final_forecast(services.store),
            deadlines=services.deadlines,
            state=services.state,
            finals=services.finals.finished,
            left_out=await services.match_reader.left_out(None),
        )

    def _table_of_entrants(self, asked: Mapping[str, str]) -> dict[str, object]:
        rows, search, show = (
            entrant_rows(self._services),
            asked.get("search", "")[:200],
            asked.get("show", ""),
        )
        found = [row for row in rows if row.passes(show) and row.mentions(search)]
        pages = max(math.ceil(len(found) / _ENTRANTS_A_PAGE), 1)
        page = min(whole_number(asked, "page") or 1, pages)
        return {
            "invited": [row.listed.entrant for row in rows if not row.listed.is_revoked],
            "counts": {name: sum(row.passes(name) for row in rows) for name in FILTERS},
            "shown": found[(page - 1) * _ENTRANTS_A_PAGE : page * _ENTRANTS_A_PAGE],
            "pages": pages,
            "query": {"search": search, "show": show, "page": page},
        }

    def _why_refused(self, upload: Upload) -> str:
        problems = (step.problem for step in reversed(shown_steps(upload, self._renderer.language)))
        return next(filter(None, problems), "")

    async def _act(self, request: Request) -> Response:
        self._sign_in.check_is_organiser(request)
        try:
            self._apply(await self._sign_in.form(request))
        except InputError as error:
            return await self._page(request, message_of(error))
        return RedirectResponse(f"/organiser?{request.url.query}".removesuffix("?"), 303)

    def _apply(self, form: Mapping[str, str]) -> None:
        services = self._services
        match form.get("action"):
            case "extend":
                extend_until(
                    services.store, services.entrants.named(form.get("entrant", "")), form.get("until", "")
                )
            case "cancel_extension":
                services.deadlines.extend(services.entrants.named(form.get("entrant", "")), None)
            case "withdraw":
                services.entrants.withdraw(form.get("bot", ""))
            case "close":
                services.state.close(call_final=False)
            case "reopen":
                services.deadlines.reopen()
            case "final":
                # A form that is sent twice, or from a page that is out of date, calls no second final.
                services.state.close(call_final=True, again=form.get("after") == str(services.deciding_final))
            case "stop_waiting":
                services.state.stop_waiting()
            case _:
                raise HTTPException(404)

    async def _grades(self, request: Request) -> Response:
        self._sign_in.check_is_organiser(request)
        final = whole_number(request.query_params, "final")
        try:
            sheet = await asyncio.to_thread(grade_sheet, self._services.store.folder, final or None)
        except InputError as error:
            return await self._page(request, message_of(error))
        suffix = request.url.path.rpartition(".")[2]
        name = f"grades-{f'final-{final}' if final else 'ladder'}.{suffix}"
        headers = PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}
        if suffix == "csv":
            return Response(sheet.to_csv().encode("utf-8-sig"), headers=headers, media_type="text/csv")
        return Response(sheet.to_workbook(), headers=headers, media_type=_WORKBOOK)
