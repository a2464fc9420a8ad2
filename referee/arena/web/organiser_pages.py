"""The organiser's page: who has submitted, the queue, extensions, the final and the grades."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from referee.arena.extensions import extend_until
from referee.arena.final_size import final_forecast
from referee.arena.server.services import Services
from referee.arena.web.entrant_pages import whole_parameter
from referee.arena.web.page_renderer import PRIVATE, PageRenderer
from referee.arena.web.sign_in import SignIn
from referee.inputs.errors import InputError
from referee.report.grades import grade_sheet
from referee.store.entrants import Version
from referee.translations.message import message_of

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
        playing: defaultdict[int, list[Version]] = defaultdict(list)
        for entrant, version in services.entrants.playing():
            playing[entrant.id].append(version)
        return self._renderer.page(
            request,
            "organiser",
            400 if problem else 200,
            problem=problem,
            listed=services.entrants.listed(),
            playing=playing,
            finalists=services.finalists(),
            submitters={entrant.id for entrant, version in services.entrants.versions() if version.archive},
            queue=queue.places,
            postponed={upload.entrant for _, upload in queue.places if queue.is_postponed(upload.entrant)},
            forecast=final_forecast(services.store),
            deadlines=services.deadlines,
            state=services.state,
            finals=services.finals.finished,
            left_out=await services.match_reader.left_out(None),
        )

    async def _act(self, request: Request) -> Response:
        self._sign_in.check_is_organiser(request)
        try:
            self._apply(await self._sign_in.form(request))
        except InputError as error:
            return await self._page(request, message_of(error))
        return RedirectResponse("/organiser", 303)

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
        final = whole_parameter(request, "final")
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
