"""Reads a game's options, each through its own check."""

from collections.abc import Callable, Mapping
from typing import Any

from referee.inputs.errors import InputError, Problems
from referee.inputs.values import one_of


def read_options(
    given: Mapping[str, object], checks: Mapping[str, Callable[[object], Any]]
) -> dict[str, Any]:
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
