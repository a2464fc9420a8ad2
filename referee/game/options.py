"""Reads a game's options, each through its own check."""

from collections.abc import Callable, Mapping
from typing import Any

from referee.inputs.errors import InputError, Problems
from referee.inputs.values import boolean, one_of, quote


def read_options(
    given: Mapping[str, object], checks: Mapping[str, Callable[[object], Any]]
) -> dict[str, Any]:
    if given and not checks:
        raise InputError("options: this game has none")
    problems = Problems()
    options = {}
    for typed, value in given.items():
        with problems.at(f"options.{typed}: "):
            key = one_of(typed, checks)
            if key in options:
                raise InputError(f"{key} is given twice; keep one")
            options[key] = checks[key](value)
    problems.raise_any()
    return options


def check_like(default: object) -> Callable[[object], Any]:
    """A check that accepts values of the same type as the default."""
    if isinstance(default, bool):
        return boolean

    def check(value: object) -> object:
        if type(default) is float and type(value) is int:
            return float(value)
        if type(value) is not type(default):
            raise InputError(f"must be a value like {quote(default)}, not {quote(value)}")
        return value

    return check
