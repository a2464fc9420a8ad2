"""The options that a user gives an engine. The engine itself says later whether it has them."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from referee.inputs.errors import InputError
from referee.inputs.values import quote
from referee.translations.message import Message

_MOST_OPTIONS = 500
_NAME_LENGTH = 100
_VALUE_LENGTH = 4096


def check_option_name(name: str) -> None:
    """A line break in a name or a value would begin another of the protocol's commands."""
    if not (name.strip() and name.isprintable() and len(name) <= _NAME_LENGTH):
        raise InputError(Message("engines.option_name", name=quote(name), most=_NAME_LENGTH))


def _as_texts(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    if len(table) > _MOST_OPTIONS:
        raise InputError(Message("engines.too_many_options", most=_MOST_OPTIONS))
    texts = {}
    for name, value in table.items():
        check_option_name(name)
        text = str(value).lower() if isinstance(value, bool) else str(value).strip()
        if not (isinstance(value, str | int | float) and text.isprintable() and len(text) <= _VALUE_LENGTH):
            raise InputError(
                Message("engines.option_value", name=name, value=quote(value), most=_VALUE_LENGTH)
            )
        texts[name.strip()] = text
    return texts


EngineOptions = Annotated[
    dict[str, str], BeforeValidator(_as_texts, json_schema_input_type=dict[str, str | float | bool])
]
