"""The formatting of numbers that all outputs share."""

from collections.abc import Sequence

from referee.tournament.results import Strength, margin_of


def share(counts: Sequence[int]) -> float:
    """The score from 0 to 1, given how often a bot ranked above, level with and below its opponents."""
    return (counts[0] + counts[1] / 2) / (sum(counts) or 1)


def with_margin(value: float, interval: Sequence[float] | None, digits: int = 0) -> str:
    return f"{value:+z.{digits}f}" + (f" ± {margin_of(interval):.{digits}f}" if interval else "")


def strength_text(strength: Strength) -> str:
    return with_margin(strength.value, strength.interval, 2) if strength.determined else "unknown"


def duration(seconds: float) -> str:
    for unit, size in ("days", 86_400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
