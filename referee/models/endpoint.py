"""One request to an OpenAI-compatible endpoint. No other module holds a key or calls an address."""

import asyncio
import ipaddress
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from referee.inputs.errors import InputError
from referee.match.usage import Usage
from referee.models.completion import Completion, read_completion, read_usage, request_body
from referee.models.failures import Failure, FailureKind, failure_of_status, what_it_said
from referee.models.keys import read_key
from referee.models.model import Model
from referee.models.prompt import Question

try:
    import httpx2
    import openai
except ImportError:
    raise InputError(
        "language models need the package openai; in the referee's folder, run: pip install '.[llm]'"
    ) from None

_CONNECT_S = 20
_MOST_REPLY_BYTES = 16 << 20
_HEADERS = (
    *("host", "accept", "accept-encoding", "connection", "content-length", "content-type"),
    "x-stainless-raw-response",  # the library reads this back, to know that it must not parse the reply
)
_NEWER_LIMIT = "max_completion_tokens"
_NETWORK_VARIABLES = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY, NO_PROXY and SSL_CERT_FILE"


class Endpoint:
    """The connection to one model."""

    def __init__(self, model: Model, now_ms: Callable[[], float]) -> None:
        self._now_ms = now_ms
        self._settings = settings = model.settings
        self._key = read_key(settings.key_env)
        self._limit_name = "max_tokens"
        try:
            connections = openai.DefaultAsyncHttpxClient(
                follow_redirects=False,
                trust_env=not _is_this_machine(settings.url),  # a proxy has another localhost
                event_hooks={"request": [self._set_headers]},
            )
        except ImportError:
            raise InputError("a SOCKS proxy is set, which needs: pip install socksio") from None
        except (ValueError, OSError, httpx2.InvalidURL):
            # The library's words are left out, since a proxy's address may hold a password.
            raise InputError(f"one of the variables {_NETWORK_VARIABLES} cannot be used") from None
        self._client = openai.AsyncOpenAI(
            base_url=settings.url,
            api_key="unused",
            http_client=connections,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_S),
        )
        # This loads the rest of the library now, and not on a model's clock.
        self._create = self._client.chat.completions.with_streaming_response.create

    async def close(self) -> None:
        await self._client.close()

    async def send(self, question: Question) -> Completion | Failure:
        """Any text in the outcome has the key taken out, since an endpoint may repeat it."""
        began, limit_name = self._now_ms(), self._limit_name
        try:
            async with asyncio.timeout(self._settings.timeout_s):
                data = await self._post(question)
        except TimeoutError:
            return Failure(FailureKind.OUTAGE, f"sent no reply within {self._settings.timeout_s:g} s", None)
        except openai.APIStatusError as error:
            response = error.response
            if response.status_code == 400 and limit_name != _NEWER_LIMIT and _NEWER_LIMIT in response.text:
                # Some models take only the newer name. It is not sent first, since some servers ignore it.
                self._limit_name = _NEWER_LIMIT
                return await self.send(question)
            return failure_of_status(
                response.status_code, response.headers, _parsed(response.content), self._key
            )
        except (openai.APIConnectionError, httpx2.HTTPError, OSError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIError) and error.__cause__ else error
            why = what_it_said(str(cause) or type(cause).__name__, self._key)
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                return Failure(FailureKind.UNREACHABLE, f"cannot be reached: {why}", Usage())
            return Failure(FailureKind.OUTAGE, f"broke off its reply: {why}", None)
        return self._outcome(_parsed(data), question, self._now_ms() - began)

    def _outcome(self, body: Any, question: Question, ms: float) -> Completion | Failure:
        if completion := read_completion(body, question, self._settings.max_tokens, ms):
            hide = self._key.hidden_in
            return completion._replace(text=hide(completion.text), thoughts=hide(completion.thoughts))
        is_from_an_api = isinstance(body, dict) and ("error" in body or "choices" in body)
        may_be_billed = is_from_an_api and body.get("choices")
        return Failure(
            FailureKind.OUTAGE if is_from_an_api else FailureKind.UNREACHABLE,
            f"sent something other than a model's reply: {what_it_said(body, self._key)}",
            read_usage(body) or (None if may_be_billed else Usage()),
        )

    async def _post(self, question: Question) -> bytes:
        data = bytearray()
        async with self._create(**request_body(self._settings, question, self._limit_name)) as response:
            async for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _MOST_REPLY_BYTES:
                    raise OSError(f"it is longer than {_MOST_REPLY_BYTES >> 20} MB")
        return bytes(data)

    async def _set_headers(self, request: Any) -> None:
        """The library adds headers from OPENAI_* variables, and can log its own. So it never gets the key."""
        for name in [name for name in request.headers if name.lower() not in _HEADERS]:
            del request.headers[name]
        request.headers["User-Agent"] = "epervier-arena"
        if self._key.value:
            request.headers["Authorization"] = f"Bearer {self._key.value}"


def _parsed(data: bytes) -> Any:
    """JSON, or else the text."""
    text = data.decode("utf-8-sig", errors="replace")
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _is_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
