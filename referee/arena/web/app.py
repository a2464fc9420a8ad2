"""The arena's web application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException

from referee.arena.retries import MACHINE_FAILURES
from referee.arena.server.services import Services
from referee.arena.web.entrant_pages import EntrantPages
from referee.arena.web.organiser_pages import OrganiserPages
from referee.arena.web.page_renderer import PageRenderer
from referee.arena.web.public_pages import PublicPages
from referee.arena.web.sign_in import SignIn
from referee.arena.web.sign_in_pages import SignInPages
from referee.arena.web.upload_routes import UploadRoutes


def web_app(services: Services) -> Starlette:
    sign_in = SignIn(services)
    renderer = PageRenderer(services, sign_in)
    return Starlette(
        routes=[
            *SignInPages(sign_in, renderer).routes,
            *UploadRoutes(services, sign_in, renderer).routes,
            *EntrantPages(services, sign_in, renderer).routes,
            *OrganiserPages(services, sign_in, renderer).routes,
            *PublicPages(services, renderer).routes,  # last, since it ends with the site's files
        ],
        exception_handlers={HTTPException: renderer.error_page}
        | dict.fromkeys(MACHINE_FAILURES, renderer.failure_page),
    )
