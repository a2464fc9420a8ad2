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


def interleaved(*measures):
    """The median of each."""
    samples = zip(*([measure() for measure in measures] for _ in range(RUNS)), strict=True)
    return [median(own) for own in samples]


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
