"""Ranks from merits, with ties shared and forfeits last."""

from collections.abc import Mapping, Sequence
from typing import Any


def rank(merits: Sequence[Any]) -> list[int]:
    """The highest merit ranks 1, and ties rank 1, 1, 3."""
    return [1 + sum(other > merit for other in merits) for merit in merits]


def rank_seats(merits: Sequence[Any], forfeits: Mapping[int, int]) -> list[int]:
    """As `rank`, with forfeited seats below the others and the earliest of them last."""
    return rank([(0, forfeits[seat]) if seat in forfeits else (1, m) for seat, m in enumerate(merits, 1)])
