"""A finished match as a small table, which the terminal and the workbook both show."""

from collections.abc import Sequence
from typing import NamedTuple


class ScoreSheet(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    footer: Sequence[str | int] = ()
    caption: str = ""
