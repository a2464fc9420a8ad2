"""Signing in with a token, and the guards against requests that another site has forged."""

import hmac
import re
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import parse_qsl, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from referee.arena.server.services import Services
from referee.store.entrants import Entrant, token_hash
from referee.store.sessions import Sessions

SIGN_IN = "/sign-in"
_FORM_BYTES = 16 << 10
_HOMES = ("/me", "/organiser")


@dataclass(frozen=True)
class Visitor:
    """Someone who is signed in."""

    entrant: Entrant | None
    """None for the organiser."""
    form_key: str
    """A secret of the session, which each of its forms sends back. Another site cannot know it."""

    def has_form_key(self, sent: str) -> bool:
        return hmac.compare_digest(sent.encode(), self.form_key.encode())

    @property
    def home(self) -> str:
        return "/me" if self.entrant else "/organiser"

    def first_page(self, asked: str) -> str:
        """The page that was asked for before signing in, if it is one of this visitor's own."""
        return asked if re.fullmatch(rf"{self.home}[/?][!-~]*", asked) else self.home


class SignIn:
    """Tells who sent a request."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._sessions = Sessions(services.store)
        # Browsers share cookies among a host's ports, so each arena needs a name of its own.
        self._cookie = "arena-" + sha256(bytes(services.store.folder.resolve())).hexdigest()[:8]

    def visitor(self, request: Request) -> Visitor | None:
        """The token is looked up each time, so that revoking or renewing it ends its sessions."""
        secret = request.cookies.get(self._cookie, "")
        hashed = self._sessions.token_hash_of(secret)
        return self._holder(hashed, token_hash(f"forms of {secret}")) if hashed else None

    def entrant(self, request: Request) -> Entrant:
        if (entrant := self._signed_in(request).entrant) is None:
            raise HTTPException(303, headers={"Location": "/organiser"})
        return entrant

    def check_is_organiser(self, request: Request) -> None:
        if self._signed_in(request).entrant is not None:
            raise HTTPException(403, "organiser_only")

    async def form(self, request: Request) -> dict[str, str]:
        """The fields of a form that a signed-in visitor has sent from one of the arena's own pages."""
        fields = await read_form(request)
        if not self._signed_in(request).has_form_key(fields.get("form_key", "")):
            raise HTTPException(403, "forged")
        return fields

    def begin(self, request: Request, token: str) -> Response | None:
        """The response that signs the token's holder in, or None if the token is wrong."""
        if (visitor := self._holder(token_hash(token), "")) is None:
            return None
        self._sessions.end(request.cookies.get(self._cookie, ""))
        response = RedirectResponse(visitor.first_page(request.query_params.get("next", "")), 303)
        secret, is_secure = self._sessions.begin(token), _came_over_tls(request)
        response.set_cookie(self._cookie, secret, secure=is_secure, httponly=True, samesite="lax")
        return response

    def end(self, request: Request) -> Response:
        self._sessions.end(request.cookies.get(self._cookie, ""))
        response = RedirectResponse(SIGN_IN, 303)
        response.delete_cookie(self._cookie)
        return response

    def _signed_in(self, request: Request) -> Visitor:
        if (visitor := self.visitor(request)) is None:
            asked = request.url.path + (f"?{request.url.query}" if request.url.query else "")
            should_return = request.method == "GET" and asked not in _HOMES
            address = f"{SIGN_IN}?{urlencode({'next': asked})}" if should_return else SIGN_IN
            raise HTTPException(303, headers={"Location": address})
        return visitor

    def _holder(self, hashed: str, form_key: str) -> Visitor | None:
        entrant = self._services.entrants.holder_of(hashed)
        return Visitor(entrant, form_key) if entrant or self._services.state.is_organiser(hashed) else None


def _came_over_tls(request: Request) -> bool:
    """Whether the visitor used TLS, to the arena itself or to a proxy in front of it.

    The headers are believed from any address. They can only add `Secure` to the sender's own cookie, so
    forging one gains nothing.
    """
    browser_says = request.headers.get("origin", "").partition("://")[0]
    first_proxy_says = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip().lower()
    return "https" in (request.url.scheme, browser_says, first_proxy_says)


async def read_form(request: Request) -> dict[str, str]:
    """The fields of a form. One that the browser says comes from another site is refused."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    # Browsers send the first header only over TLS or to loopback. A program that is no browser sends neither.
    is_own_origin = origin is None or origin.partition("://")[2] == request.url.netloc
    if not (site in ("same-origin", "none") if site else is_own_origin):
        raise HTTPException(403, "forged")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _FORM_BYTES:
            raise HTTPException(413, "too_large")
    return dict(parse_qsl(body.decode(errors="replace")))
