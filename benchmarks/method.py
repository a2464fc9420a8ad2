"""How every figure is taken: as the median of runs that take turns, so that a busy moment hits all alike."""

from statistics import median
from typing import NamedTuple

RUNS = 3


class Row(NamedTuple):
    what: str
    ours: str
    against: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self):
        return "| " + " | ".join([*self[:5], {None: "", True: "yes", False: "**no**"}[self.met]]) + " |"


def interleaved(*measures, runs=RUNS):
    """The median of each. One that returns a tuple gets a tuple of medians."""
    samples = zip(*([measure() for measure in measures] for _ in range(runs)), strict=True)
    return [
        tuple(map(median, zip(*own, strict=True))) if isinstance(own[0], tuple) else median(own)
        for own in samples
    ]


def at_most(what, ours, against, factor):
    ratio = ours / against
    return Row(
        what,
        f"{ours:,.1f} µs",
        f"{against:,.1f} µs",
        f"{ratio:.2f}×",
        f"≤ {factor}×",
        ratio <= factor,
    )
