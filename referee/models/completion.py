"""A chat completion: the request, the reply, and the tokens that they take."""

import json
import math
import re
from typing import Any, NamedTuple, Self

from referee.build.model_settings import ModelSettings
from referee.game.contract import Json
from referee.match.usage import USAGE_ENCODING, Usage
from referee.models.prompt import Question

BYTES_A_TOKEN = 3
"""For estimates. Prose has about four, and boards and moves have about two."""

_CHAT_TEMPLATE_TOKENS = 256
"""Room for what an endpoint puts around a prompt."""
# Providers have their own words for these endings, such as "network_error" and "model_length".
_ENDED_BY_PROVIDER = re.compile(
    "error|abort|cancel|resource|filter|safety|sensitive|recitation", re.IGNORECASE
)
_ENDED_AT_LIMIT = re.compile("length|max_tokens", re.IGNORECASE)
_THOUGHT_PARTS = ("thinking", "reasoning", "reasoning_text")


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


def read_completion(body: Any, question: Question, max_tokens: int, ms: float) -> Completion | None:
    """None unless the model itself wrote the reply, so that a provider's error is never taken for one."""
    match body:
        case {"choices": [{"message": dict(message)} as choice, *_]} if not body.get("error"):
            ending = str(choice.get("finish_reason") or "")
        case _:
            return None
    if choice.get("error") or _ENDED_BY_PROVIDER.search(ending):
        return None
    text, thoughts = _text_and_thoughts(message)
    is_cut_off = bool(_ENDED_AT_LIMIT.search(ending))
    if not (text or thoughts or is_cut_off) and (not ending or _reports_no_output(body)):
        return None
    received = max_tokens if is_cut_off else _estimated_tokens(_size(text + thoughts))
    guess = Usage(likely_input_tokens(question), received)
    return Completion(text, thoughts, is_cut_off, read_usage(body) or guess, round(ms, 1))


def read_usage(body: Any) -> Usage | None:
    """Some endpoints count a model's hidden reasoning only in the total."""
    match body:
        case {"usage": {"prompt_tokens": int(sent), "completion_tokens": int(received)} as usage}:
            total = usage.get("total_tokens")
            received = max(received, total - sent if isinstance(total, int) else 0)
            return Usage(sent, received) if 0 < sent < 1 << 32 and 0 <= received < 1 << 32 else None
    return None


def most_usage(question: Question, max_tokens: int) -> Usage:
    """What the request can use at worst, since no token is shorter than a byte."""
    return Usage(_sent_bytes(question) + _CHAT_TEMPLATE_TOKENS, max_tokens)


def likely_input_tokens(question: Question) -> int:
    return _estimated_tokens(_sent_bytes(question))


def _reports_no_output(body: Json) -> bool:
    """A provider that has failed may send an empty reply, which only this tells from a model's silence."""
    usage = body.get("usage")
    return isinstance(usage, dict) and usage.get("completion_tokens") == 0


def _sent_bytes(question: Question) -> int:
    return _size(question.prompt) + (len(json.dumps(question.schema)) if question.schema else 0)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _estimated_tokens(size: int) -> int:
    return math.ceil(size / BYTES_A_TOKEN)


def _text_and_thoughts(message: Json) -> tuple[str, str]:
    """Thoughts come in a field of their own, or as parts of the content. No move is read from them."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [content]
    thought = [part for part in parts if _is_thought(part)]
    said = [part for part in parts if not _is_thought(part)]
    return (
        _text_of(said) or _text_of(message.get("refusal")),
        _text_of(message.get("reasoning_content")) or _text_of(message.get("reasoning")) or _text_of(thought),
    )


def _is_thought(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in _THOUGHT_PARTS


def _text_of(content: Any) -> str:
    """Content is text, a part, or a list of parts."""
    if isinstance(content, list):
        return "".join(map(_text_of, content))
    if isinstance(content, dict):
        return _text_of(content.get("text") or content.get("thinking"))
    return content if isinstance(content, str) else ""
