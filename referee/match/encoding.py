"""How values are written as JSON to be stored.

Stored keys are spelt out here, apart from the names in the code, so that renaming a field changes no file.
"""

from collections.abc import Callable
from types import UnionType
from typing import Any, Generic, NamedTuple, TypeVar

from referee.game.contract import Json

T = TypeVar("T")

_ALWAYS_STORED = object()


class Key(NamedTuple):
    """One key of a stored JSON object."""

    name: str
    """The key as it is stored. It never changes once it is released."""
    attribute: str
    """The field of the Python object that it holds."""
    kind: type | UnionType
    omitted_value: Any = _ALWAYS_STORED
    """For a key added after format version 1: the value that behaves as version 1 did.

    That value is not written, and a missing key is read as that value. So adding a key changes no match id.
    """


class JsonEncoding(Generic[T]):
    """A two-way mapping between one class and the JSON object that it is stored as."""

    def __init__(self, construct: Callable[..., T], *keys: Key) -> None:
        self._construct = construct
        self.keys = keys

    def encode(self, value: T) -> Json:
        data = {}
        for key in self.keys:
            held = getattr(value, key.attribute)
            if held != key.omitted_value:
                data[key.name] = held
        return data

    def decode(self, data: Json) -> T:
        """Keys that a later release added are skipped. Raises `ValueError` if a known one is wrong."""
        fields = {}
        for key in self.keys:
            held = data.get(key.name, key.omitted_value)
            if held is _ALWAYS_STORED:
                raise ValueError(f"{key.name} is missing")
            if not isinstance(held, key.kind):
                raise ValueError(f"{key.name} has the wrong type")
            fields[key.attribute] = held
        return self._construct(**fields)

    def unknown_keys(self, data: Json) -> Json:
        """The part of `data` that a later release added."""
        known = {key.name for key in self.keys}
        return {name: held for name, held in data.items() if name not in known}
