"""The ways in which a request can fail. None of them is the model's fault."""

import json
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from referee.inputs.text import printable
from referee.match.usage import Usage
from referee.models.keys import Key

_SHOWN_LENGTH = 300
_PASSING_STATUSES = (408, 409, 425, 429)
_GATEWAY_TIMEOUTS = (504, 524)
"""The gateway gave up waiting, but the model behind it may have worked on."""


class FailureKind(Enum):
    """What can be done about a failure."""

    OUTAGE = auto()
    """It may pass, so the request is sent again."""
    UNREACHABLE = auto()
    """The address is wrong or, if the model has answered there before, this is an outage."""
    NO_QUOTA = auto()
    WRONG_SETTING = auto()
    """The endpoint refuses the key, the model or the address."""
    REFUSED_REQUEST = auto()
    """The endpoint refuses what was asked, such as a schema or too long a prompt."""


class Failure(NamedTuple):
    """A request that brought no reply."""

    kind: FailureKind
    cause: str
    """The end of a sentence whose subject is the endpoint."""
    usage: Usage | None
    """What it used. None if the model may have worked on it, so that the bill is unknown."""
    retry_after_s: float = 0
    is_rate_limit: bool = False


def failure_of_status(status: int, headers: Mapping[str, str], body: Any, key: Key) -> Failure:
    said = f"status {status}: {what_it_said(body, key)}"
    if status in (401, 403):
        # Its words are left out, since providers quote part of the key in them.
        cause = (
            f"refuses the key in {key.variable}" if key.value else "wants a key; name its variable in key_env"
        )
        return Failure(FailureKind.WRONG_SETTING, f"{cause} (status {status})", Usage())
    if status < 400:
        place = what_it_said(headers.get("location", "another address"), key)
        return Failure(FailureKind.WRONG_SETTING, f"redirects to {place}, which is not followed", Usage())
    if status in (404, 405):
        cause = f"has no such model, or url is wrong; most end in /v1 ({said})"
        return Failure(FailureKind.WRONG_SETTING, cause, Usage())
    if status == 402 or "insufficient_quota" in str(body):
        return Failure(FailureKind.NO_QUOTA, f"has no quota left ({said})", Usage())
    if status >= 500 or status in _PASSING_STATUSES:
        usage = None if status in _GATEWAY_TIMEOUTS else Usage()
        return Failure(
            FailureKind.OUTAGE, f"failed with {said}", usage, _retry_after_s(headers), status == 429
        )
    return Failure(FailureKind.REFUSED_REQUEST, f"refused the request with {said}", Usage())


def what_it_said(body: Any, key: Key) -> str:
    """The message of an error's body, on one short line."""
    match body:
        case {"error": {"message": str(text)}} | {"error": str(text)} | {"message": str(text)} | str(text):
            pass
        case [{"error": {"message": str(text)}}]:
            pass
        case _:
            text = json.dumps(body, ensure_ascii=False)
    line = printable(" ".join(key.hidden_in(text).split()))
    return line[:_SHOWN_LENGTH] + "…" if len(line) > _SHOWN_LENGTH else line or "no text"


def _retry_after_s(headers: Mapping[str, str]) -> float:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value) if math.isfinite(float(value)) else 0
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
