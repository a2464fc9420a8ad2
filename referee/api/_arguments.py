"""The kinds of arguments that several calls share."""

import os
import sys
from collections.abc import Mapping
from typing import TypedDict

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


def ignore(*_: object) -> None:
    """Stands in for a callback that was not given."""


def print_notice(notice: str) -> None:
    print(notice, file=sys.stderr)


def check_jobs(jobs: int | None) -> None:
    if jobs is not None:
        with located("jobs: "):
            whole_number(jobs, 1, 1024)
