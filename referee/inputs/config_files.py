"""Reads TOML files and checks them against a pydantic model, reporting every mistake at once."""

import os
import re
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import rtoml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from referee.inputs.errors import MOST_PROBLEMS, InputError, at_place
from referee.inputs.field_docs import describe_fields
from referee.inputs.text_files import read_text
from referee.inputs.values import fold, one_of, quote, suggest
from referee.translations.message import Message, library_message, message_of

F = TypeVar("F", bound="ConfigModel")

_PARSER_STACK_BYTES = 64 << 20
_STACK_SIZE_LOCK = threading.Lock()
_MOST_KEY_SHOWN = 200
_LONG_SEED = re.compile(
    r"^([ \t]*seed[ \t]*=[ \t]*)([1-9][0-9]{38,})(?=\s|#|$)", re.IGNORECASE | re.MULTILINE
)
"""A tournament file's seed may have more digits than rtoml reads. In quotes it gives the same deals."""

_TYPE_MESSAGES = {
    "int_type": Message("config.whole_number"),
    "float_type": Message("config.number"),
    "string_type": Message("config.text"),
    "bool_type": Message("config.boolean"),
    "list_type": Message("config.list"),
    "dict_type": Message("config.table"),
    "model_type": Message("config.table"),
}


class ConfigModel(BaseModel):
    """The base class for a TOML table that a person types.

    Keys may be in any letter case, with `-` for `_`.
    """

    model_config = ConfigDict(
        defer_build=True, extra="forbid", frozen=True, strict=True, json_schema_extra=describe_fields
    )

    @model_validator(mode="before")
    @classmethod
    def _respell_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        keys = {fold(key): key for key in cls.model_fields}
        respelt = {keys.get(fold(key), key): value for key, value in table.items()}
        if len(respelt) < len(table):
            raise InputError(Message("config.key_twice"))
        return respelt


def among(*choices: str) -> BeforeValidator:
    """A validator for a `Literal` field that accepts the choices in any letter case."""
    return BeforeValidator(lambda value: one_of(value, choices))


def read_config(path: Path, model: type[F]) -> F:
    return validate(model, parse_toml(read_text(path)))


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return _parse_on_a_large_stack(_LONG_SEED.sub(r'\1"\2"', text))
    except rtoml.TomlParsingError as error:
        if "recursion" in str(error):
            raise InputError(Message("config.too_deep")) from None
        raise InputError(Message("config.not_toml", error=_explain_toml(text, str(error)))) from None


def _parse_on_a_large_stack(text: str) -> dict[str, Any]:
    """rtoml allows 80 tables in one another, each under a key of 80 parts. That overflows a stack of 8 MB."""
    with _STACK_SIZE_LOCK, ThreadPoolExecutor(1) as thread:
        usual_size = threading.stack_size(_PARSER_STACK_BYTES)
        try:
            return thread.submit(rtoml.loads, text).result()
        finally:
            threading.stack_size(usual_size)


def validate(model: type[F], table: Mapping[str, Any]) -> F:
    try:
        return model.model_validate(_as_toml(table))
    except RecursionError:
        raise InputError(Message("config.too_deep")) from None
    except ValidationError as error:
        mistakes = error.errors(include_url=False)
        problems = [_explain(model, mistake) for mistake in mistakes[:MOST_PROBLEMS]]
        if len(mistakes) > MOST_PROBLEMS:
            problems.append(Message("config.more_mistakes", count=len(mistakes) - MOST_PROBLEMS))
        raise InputError(*problems) from None


def _as_toml(value: Any) -> Any:
    """A Python caller's paths, tuples and mappings become text, lists and tables, as in a file."""
    if isinstance(value, Mapping):
        return {str(key): _as_toml(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_toml(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _explain_toml(text: str, parsers_error: str) -> str:
    """The parser's error, with a hint if its line has one of the usual mistakes."""
    lines = text.rstrip("\n").split("\n")
    error, line = library_message(parsers_error), lines[-1]
    if place := re.fullmatch(r"(.*) at line (\d+) column (\d+)", parsers_error, re.DOTALL):
        error = Message("config.at_column", error=library_message(place[1]), line=place[2], column=place[3])
        line = lines[min(int(place[2]), len(lines)) - 1]
    if any(character in line for character in "“”‘’«»"):  # noqa: RUF001
        return Message("config.hint_straight_quotes", error=error)
    if line.startswith("```"):
        return Message("config.hint_code_fence", error=error)
    if "\xa0" in line:
        return Message("config.hint_no_break_space", error=error)
    if "\\" in line:
        return Message("config.hint_backslash", error=error)
    if "overflowed" in error:
        return Message("config.hint_large_number", error=error)
    if re.match(r"\s*[\w-]+\s*=\s*[^\W\d]", line):
        return Message("config.hint_quotes", error=error)
    return error


def _explain(model: type[ConfigModel], mistake: ErrorDetails) -> str:
    place, kind = mistake["loc"], mistake["type"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
    problem: str
    if kind == "extra_forbidden":
        advice = suggest(str(place[-1]), _table_at(model, place[:-1]).model_fields)
        problem = Message("config.unknown_key", advice=advice)
    elif kind == "missing":
        field = _table_at(model, place[:-1]).model_fields[str(place[-1])]
        problem = Message("config.missing_key", key=place[-1], value=quote((field.examples or ["…"])[0]))
    elif kind == "value_error":
        problem = message_of(mistake["ctx"]["error"])
    else:
        problem = Message("config.wrong_value", wanted=_wanted(mistake), value=quote(mistake["input"]))
    return at_place(key[:_MOST_KEY_SHOWN], problem) if key else problem


def _wanted(mistake: ErrorDetails) -> str:
    """What the value must be. A rule that no key of `bot.toml` has keeps pydantic's English."""
    if mistake["type"] == "literal_error":
        return Message("config.exactly", expected=mistake["ctx"]["expected"])
    if mistake["type"] == "too_short" and mistake["ctx"]["min_length"] == 1:
        return Message("config.not_empty")
    return _TYPE_MESSAGES.get(mistake["type"]) or re.sub(r"^\w+ should", "must", mistake["msg"])


def _table_at(model: type[ConfigModel], place: Sequence[int | str]) -> type[ConfigModel]:
    for part in place:
        # Any other part is a position in a list, or a name that the user chose.
        if isinstance(part, str) and part in model.model_fields:
            model = _model_within(model.model_fields[part].annotation) or model
    return model


def _model_within(annotation: Any) -> type[ConfigModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, ConfigModel):
        return annotation
    return next(filter(None, map(_model_within, getattr(annotation, "__args__", ()))), None)
