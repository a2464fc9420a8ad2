"""The two forms that a model's reply may be asked to have. Each tells the model its form, and reads it."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.build.model_settings import PORTABLE_ENUM_VALUES, ModelSettings
from referee.game.contract import Json

# OpenAI's first limits on a schema's `enum`. It has raised them since, but other providers kept them.
_ENUM_CHARACTERS = 14_000  # of 15,000 for the whole schema
_LARGE_ENUM_VALUES = 250
_LARGE_ENUM_CHARACTERS = 7_500

_END_OF_THOUGHTS = "</think>"
_FENCE = "```"
_LANGUAGE = re.compile("^json", re.IGNORECASE)
_MARKED_LINE = re.compile(r"[\s*_#>`]*final answer[\s*_]*:(.*)", re.IGNORECASE)
_DECORATIONS = ("*_` \t", "*_` \t\"'“”", "*_` \t\"'“”.")


class Reading(NamedTuple):
    """What a reply says."""

    reasoning: str
    move: str | None
    """None if the reply does not have the form. The move may be illegal."""


class ReplyFormat(ABC):
    """The base class of the forms."""

    instruction: str
    """The sentences of the prompt that ask for this form."""

    def schema(self, moves: Sequence[str]) -> Json | None:
        return None

    def read(self, reply: str, moves: Collection[str]) -> Reading:
        """Some endpoints leave a model's thoughts in its reply, between <think> and </think>."""
        thoughts, _, rest = reply.rpartition(_END_OF_THOUGHTS)
        if reply.lstrip().startswith("{") and (whole := self._read(reply.strip(), moves)).move is not None:
            return whole  # the tag, if there is one, is inside one of the object's strings
        if rest.lstrip().startswith("<think>"):
            return Reading(reply, None)
        reasoning, move = self._read(rest.strip(), moves)
        return Reading(paragraphs(thoughts.strip().removeprefix("<think>"), reasoning), move)

    @abstractmethod
    def _read(self, reply: str, moves: Collection[str]) -> Reading: ...


@dataclass(frozen=True)
class SchemaFormat(ReplyFormat):
    """A JSON object, whose schema lists the legal moves if endpoints can be expected to take that many."""

    enum_limit: int
    reasoning_length: int | None

    instruction = (
        'Reply with one JSON object and nothing else: {"reasoning": "…", "move": "…"}. Give your reasoning '
        "first, and then one of the legal moves, exactly as it is listed."
    )

    def schema(self, moves: Sequence[str]) -> Json:
        length = {"maxLength": self.reasoning_length} if self.reasoning_length else {}
        choices = {"enum": list(moves)} if self._can_list(moves) else {}
        return {
            "type": "object",
            "properties": {"reasoning": {"type": "string", **length}, "move": {"type": "string", **choices}},
            "required": ["reasoning", "move"],
            "additionalProperties": False,
        }

    def _can_list(self, moves: Sequence[str]) -> bool:
        if self.enum_limit > PORTABLE_ENUM_VALUES:  # the user vouches for the endpoint
            return len(moves) <= self.enum_limit
        text = "".join(moves)
        most_characters = _LARGE_ENUM_CHARACTERS if len(moves) > _LARGE_ENUM_VALUES else _ENUM_CHARACTERS
        needs_escapes = '"' in text or "\\" in text  # OpenAI refuses some escapes in an enum
        return len(moves) <= self.enum_limit and len(text) <= most_characters and not needs_escapes

    def _read(self, reply: str, moves: Collection[str]) -> Reading:
        """Where an endpoint ignores the schema, models often write some prose and end with a code fence."""
        prose, code = "", reply
        if reply.endswith(_FENCE) and reply.count(_FENCE) > 1:
            prose, _, code = reply.removesuffix(_FENCE).partition(_FENCE)
        data = _json_object(_LANGUAGE.sub("", code))
        if not isinstance(move := data.pop("move", None), str) or '"move"' in prose:
            return Reading(reply, None)
        reasoning = data.pop("reasoning", None) or ""
        if data or not isinstance(reasoning, str):  # it has reasoned in a form of its own
            return Reading(reply, move.strip())
        return Reading(paragraphs(prose, reasoning), move.strip())


class MarkedFormat(ReplyFormat):
    """Free text, whose last line is the only one that names a final answer."""

    instruction = (
        'Give your reasoning first. Then end your reply with one line of the form "FINAL ANSWER: move", '
        "with one of the legal moves exactly as it is listed. Write nothing after that line."
    )

    def _read(self, reply: str, moves: Collection[str]) -> Reading:
        *others, last = reply.splitlines() or [""]
        marked = [found[1] for line in (*others, last) if (found := _MARKED_LINE.fullmatch(line))]
        answers = {_undecorated(answer, moves) for answer in marked}
        if len(answers) != 1 or not _MARKED_LINE.fullmatch(last):
            return Reading(reply, None)
        return Reading(reply.removesuffix(last).strip(), answers.pop())


def reply_format(settings: ModelSettings) -> ReplyFormat:
    if settings.answer == "marked":
        return MarkedFormat()
    return SchemaFormat(settings.enum_limit, settings.reasoning_length)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip("\n") for text in texts if text.strip())


def _json_object(text: str) -> Json:
    """Empty unless the text is one object that names no two moves."""
    try:
        # Numbers stay text, since a move may look like one. Models also write bare line breaks.
        pairs = json.loads(text, strict=False, parse_int=str, parse_float=str, object_pairs_hook=tuple)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(pairs, tuple):
        return {}
    data = dict(pairs)
    return data if all(value == data["move"] for key, value in pairs if key == "move") else {}


def _undecorated(answer: str, moves: Collection[str]) -> str:
    """Models put a move in bold or in quotes. As little is taken off as gives a legal move."""
    spellings = [answer.strip(), *(answer.strip(characters) for characters in _DECORATIONS)]
    return next((spelling for spelling in spellings if spelling in moves), spellings[0])
