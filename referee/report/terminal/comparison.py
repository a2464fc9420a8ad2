"""The state and the verdict of `referee compare`, in words."""

from referee.inputs.text import count, printable
from referee.stats.point_margins import PointMargins
from referee.stats.sequential import BOUNDS
from referee.tournament.compare import SequentialTest


def describe_progress(test: SequentialTest) -> str:
    lead, (low, high) = test.lead, BOUNDS
    margin = "" if test.elo_margin is None else f" ± {test.elo_margin:.1f}"
    points = f"Points {_point_lead(test.points)}  " if test.points else ""
    return (
        f"{test.pairs:,} pairs {test.pentanomial}  Elo {lead.elo:+z.1f}{margin}  {points}"
        f"LLR {test.llr:+.2f} ({low:+.2f}, {high:+.2f})"
    )


def describe_verdict(test: SequentialTest) -> str:
    """One sentence."""
    if test.points:
        finding = _finding(test, test.points.mean, test.points.margin_of_error)
        return printable(f"{finding}: {_point_lead(test.points)} points a match, with the luck taken out.")
    elo, margin = test.lead.elo, test.elo_margin
    figure = f"{elo:+z.0f}" + ("" if margin is None else f" ± {margin:.0f}")
    return printable(f"{_finding(test, elo, margin)}: {figure} Elo.")


def describe_outcome(test: SequentialTest) -> str:
    lines = [describe_progress(test), f"{(test.verdict or '').upper()}: {describe_verdict(test)}"]
    if repeats := test.played - test.pairs - test.forfeited_by_both:
        lines.append(f"{count(repeats, 'pair')} repeated an earlier one move for move, and did not count.")
    if test.forfeited_by_both:
        lines.append(f"{count(test.forfeited_by_both, 'pair')} did not count, because both bots forfeited.")
    for bot, faults in test.faults.items():
        lines.append(f"{printable(bot)} made {count(faults, 'fault')}; --out keeps the matches.")
    return "\n".join(lines)


def _point_lead(points: PointMargins) -> str:
    margin = points.margin_of_error
    return f"{points.mean:+z.2f}" + ("" if margin is None else f" ± {margin:.2f}")


def _finding(test: SequentialTest, lead: float, margin: float | None) -> str:
    new, old = test.new, test.old
    is_clear = margin is not None and abs(lead) > margin
    if test.verdict == "pass":
        if test.elo0 >= 0 or (is_clear and lead > 0):
            return f"{new} is stronger than {old}"
        return f"{new} is within {-test.elo0:g} Elo of {old}, or better"
    if test.verdict == "fail":
        if test.elo1 <= 0 or (is_clear and lead < 0):
            return f"{new} is weaker than {old}"
        return f"{new} does not lead {old} by the {test.elo1:g} Elo that it needs to pass"
    pairs = count(test.pairs, "pair")
    if is_clear:
        strength = "stronger" if lead > 0 else "weaker"
        return f"{new} looks {strength} than {old}, but the test stopped after {pairs}"
    return f"after {pairs} it is too early to tell whether {new} is stronger than {old}"
