"""The formatting of numbers that all outputs share."""

from collections.abc import Iterable, Sequence

from referee.game.payoffs import RankBy
from referee.stats.estimate import Estimate
from referee.tournament.results import Strength


def share(counts: Sequence[int]) -> float:
    """The score from 0 to 1, given how often a bot ranked above, level with and below its opponents."""
    return (counts[0] + counts[1] / 2) / (sum(counts) or 1)


def with_margin(estimate: Estimate, digits: int = 0) -> str:
    """As in `+12 ± 30`. After a clean sweep it gives the one end that is known, as in `≥ +140`."""
    value, interval, bound, _ = estimate
    if interval is None:
        return f"{value:+z.{digits}f}"
    if bound:
        return f"≥ {interval[0]:+z.{digits}f}" if bound == "lower" else f"≤ {interval[1]:+z.{digits}f}"
    return f"{value:+z.{digits}f} ± {estimate.margin:.{digits}f}"


def payoff_digits(estimates: Iterable[Estimate]) -> int:
    """How many decimals suit payoffs of this size."""
    largest = max((abs(end) for own in estimates for end in own.interval or [own.value]), default=0)
    return 1 if largest >= 100 else 2 if largest >= 1 else 3


def interval_text(estimate: Estimate, digits: int) -> str:
    """Both ends, for an interval that need not be even around its value."""
    return " … ".join(f"{end:+z.{digits}f}" for end in estimate.interval or ())


def payoff_text(estimate: Estimate) -> str:
    digits = payoff_digits([estimate])
    value = f"{estimate.value:+z.{digits}f}"
    return f"{value} ({interval_text(estimate, digits)})" if estimate.interval else value


def merit_text(estimate: Estimate, rank_by: RankBy) -> str:
    return payoff_text(estimate) if rank_by == "payoff" else with_margin(estimate)


def strength_text(strength: Strength) -> str:
    return with_margin(strength.estimate, 2) if strength.determined else "unknown"


def duration(seconds: float) -> str:
    for unit, size in ("days", 86_400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
