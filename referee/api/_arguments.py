"""The kinds of arguments that several calls share."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from referee.inputs.errors import located
from referee.inputs.values import whole_number

StrPath = str | os.PathLike[str]


class MatchKeys(TypedDict, total=False):
    """The keys of a tournament file that say how one match is played."""

    options: Mapping[str, object]
    clock: Mapping[str, int]
    limits: Mapping[str, object]
    sandbox: str
    tolerated_faults: int
    adjudication: Mapping[str, object]
    budget: Mapping[str, float]


def ignore(*_: object) -> None:
    """Stands in for a callback that was not given."""


def print_notice(notice: str) -> None:
    print(notice, file=sys.stderr)


def check_jobs(jobs: int | None) -> None:
    if jobs is not None:
        check_number("jobs", jobs, 1, 1024)


def check_number(name: str, value: int, least: int, most: int) -> None:
    with located(f"{name}: "):
        whole_number(value, least, most)


def as_list(given: object) -> list[Any]:
    """One item counts as a list of one. A name is not a list of letters."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
