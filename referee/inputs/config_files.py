"""Reads TOML files and checks them against a pydantic model, reporting every mistake at once."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import rtoml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from referee.inputs.errors import MOST_PROBLEMS, InputError
from referee.inputs.field_docs import describe_fields
from referee.inputs.text_files import read_text
from referee.inputs.values import fold, one_of, quote, suggest

F = TypeVar("F", bound="ConfigModel")

_TYPE_MESSAGES = {
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "string_type": "must be text in quotes",
    "bool_type": "must be true or false",
    "list_type": "must be a list in square brackets",
    "dict_type": "must be a table",
    "model_type": "must be a table",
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
            raise InputError("a key is given twice, in different spellings; keep one")
        return respelt


def among(*choices: str) -> BeforeValidator:
    """A validator for a `Literal` field that accepts the choices in any letter case."""
    return BeforeValidator(lambda value: one_of(value, choices))


def read_config(path: Path, model: type[F]) -> F:
    return validate(model, parse_toml(read_text(path)))


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        if "recursion" in str(error):
            raise InputError("is nested too deeply") from None
        raise InputError(f"is not valid TOML: {error}{_toml_hint(text, str(error))}") from None


def validate(model: type[F], table: Mapping[str, Any]) -> F:
    try:
        return model.model_validate(_as_toml(table))
    except RecursionError:
        raise InputError("is nested too deeply") from None
    except ValidationError as error:
        mistakes = error.errors(include_url=False)
        problems = [_explain(model, mistake) for mistake in mistakes[:MOST_PROBLEMS]]
        if len(mistakes) > MOST_PROBLEMS:
            problems.append(f"and {len(mistakes) - MOST_PROBLEMS:,} more mistakes")
        raise InputError(*problems) from None


def _as_toml(value: Any) -> Any:
    """A Python caller's paths, tuples and mappings become text, lists and tables, as in a file."""
    if isinstance(value, Mapping):
        return {str(key): _as_toml(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_toml(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _toml_hint(text: str, error: str) -> str:
    place = re.search(r"line (\d+)", error)
    lines = text.rstrip("\n").split("\n")
    line = lines[min(int(place[1]), len(lines)) - 1] if place else lines[-1]
    if any(character in line for character in "“”‘’«»"):  # noqa: RUF001
        return '; use straight quotes ("), not typographic ones'
    if line.startswith("```"):
        return "; remove the lines of ``` that were copied with the text"
    if "\xa0" in line:
        return "; the line holds a no-break space, which must be a plain one"
    if "\\" in line:
        return "; write paths with / or inside 'single quotes'"
    if "overflowed" in error:
        return "; so large a number needs quotes"
    if re.match(r"\s*[\w-]+\s*=\s*[^\W\d]", line):
        return '; text needs quotes, as in name = "text", and true and false are in lower case'
    return ""


def _explain(model: type[ConfigModel], mistake: ErrorDetails) -> str:
    place, kind = mistake["loc"], mistake["type"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
    if kind == "extra_forbidden":
        problem = f"unknown key; {suggest(str(place[-1]), _table_at(model, place[:-1]).model_fields)}"
    elif kind == "missing":
        field = _table_at(model, place[:-1]).model_fields[str(place[-1])]
        problem = f"is missing; for example {place[-1]} = {quote((field.examples or ['…'])[0])}"
    elif kind == "value_error":
        problem = str(mistake["ctx"]["error"])
    else:
        wanted = _TYPE_MESSAGES.get(kind) or re.sub(r"^\w+ should", "must", mistake["msg"])
        problem = f"{wanted}, not {quote(mistake['input'])}"
    return f"{key}: {problem}" if key else problem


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
