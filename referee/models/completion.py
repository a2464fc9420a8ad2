"""A chat completion: the request, the reply, and the tokens that they take."""

import json
import math
from typing import Any, NamedTuple, Self

from referee.build.model_settings import ModelSettings
from referee.game.contract import Json
from referee.match.usage import USAGE_ENCODING, Usage
from referee.models.prompt import Question

BYTES_A_TOKEN = 3
"""For estimates. Prose has about four, and boards and moves have about two."""

_CHAT_TEMPLATE_TOKENS = 256
"""Room for what an endpoint puts around a prompt."""
_PROVIDERS_OWN_ENDINGS = ("error", "content_filter", "abort", "insufficient_system_resource")


class Completion(NamedTuple):
    """A model's reply, as it was received."""

    text: str
    thoughts: str
    """The reasoning that the endpoint gave apart from the text."""
    is_cut_off: bool
    usage: Usage
    ms: float

    def to_json(self) -> Json:
        return self._asdict() | {"usage": USAGE_ENCODING.encode(self.usage)}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            data["text"],
            data["thoughts"],
            data["is_cut_off"],
            USAGE_ENCODING.decode(data["usage"]),
            data["ms"],
        )


def request_body(settings: ModelSettings, question: Question, limit_name: str = "max_tokens") -> Json:
    schema = question.schema
    request = {
        "model": settings.model,
        "messages": [{"role": "user", "content": question.prompt.encode(errors="replace").decode()}],
        limit_name: settings.max_tokens,
        "temperature": settings.temperature,
        "reasoning_effort": settings.reasoning_effort,
        "response_format": schema
        and {"type": "json_schema", "json_schema": {"name": "move", "strict": True, "schema": schema}},
    }
    return {name: value for name, value in request.items() if value is not None}


def read_completion(body: Any, question: Question, ms: float) -> Completion | None:
    """None unless the model itself wrote the reply, so that a provider's error is never taken for one."""
    match body:
        case {"choices": [{"message": dict(message)} as choice, *_]} if not body.get("error"):
            ending = choice.get("finish_reason")
        case _:
            return None
    if choice.get("error") or ending in _PROVIDERS_OWN_ENDINGS:
        return None
    text = _text_of(message.get("content")) or _text_of(message.get("refusal"))
    thoughts = _text_of(message.get("reasoning_content")) or _text_of(message.get("reasoning"))
    if not (text or thoughts or ending):
        return None
    guess = Usage(_estimated_tokens(_sent_bytes(question)), _estimated_tokens(_size(text + thoughts)))
    return Completion(text, thoughts, ending == "length", read_usage(body) or guess, round(ms, 1))


def read_usage(body: Any) -> Usage | None:
    """Some endpoints count a model's hidden reasoning only in the total."""
    match body:
        case {"usage": {"prompt_tokens": int(sent), "completion_tokens": int(received)} as usage}:
            total = usage.get("total_tokens")
            received = max(received, total - sent if isinstance(total, int) else 0)
            return Usage(sent, received) if 0 < sent < 1 << 32 and received < 1 << 32 else None
    return None


def most_usage(question: Question, max_tokens: int) -> Usage:
    """What the request can use at worst, since no token is shorter than a byte."""
    return Usage(_sent_bytes(question) + _CHAT_TEMPLATE_TOKENS, max_tokens)


def likely_input_tokens(question: Question) -> int:
    return _estimated_tokens(_sent_bytes(question))


def _sent_bytes(question: Question) -> int:
    return _size(question.prompt) + (len(json.dumps(question.schema)) if question.schema else 0)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _estimated_tokens(size: int) -> int:
    return math.ceil(size / BYTES_A_TOKEN)


def _text_of(content: Any) -> str:
    """Content is text, or a list of parts."""
    if isinstance(content, list):
        return "".join(_text_of(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""
