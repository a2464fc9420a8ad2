"""The state and the verdict of `referee compare`, in words."""

from referee.inputs.text import count, printable
from referee.stats.sequential import BOUNDS
from referee.tournament.compare import SequentialTest


def describe_progress(test: SequentialTest) -> str:
    lead, (low, high) = test.lead, BOUNDS
    margin = "" if test.elo_margin is None else f" ± {test.elo_margin:.1f}"
    return (
        f"{test.pairs:,} pairs {test.pentanomial}  Elo {lead.elo:+z.1f}{margin}  "
        f"LLR {test.llr:+.2f} ({low:+.2f}, {high:+.2f})"
    )


def describe_verdict(test: SequentialTest) -> str:
    """One sentence."""
    elo, margin = test.lead.elo, test.elo_margin
    figure = f"{elo:+z.0f}" + ("" if margin is None else f" ± {margin:.0f}")
    return printable(f"{_finding(test)}: {figure} Elo.")


def describe_outcome(test: SequentialTest) -> str:
    lines = [describe_progress(test), f"{(test.verdict or '').upper()}: {describe_verdict(test)}"]
    if repeats := test.played - test.pairs - test.forfeited_by_both:
        lines.append(f"{count(repeats, 'pair')} repeated an earlier one move for move, and did not count.")
    if test.forfeited_by_both:
        lines.append(f"{count(test.forfeited_by_both, 'pair')} did not count, because both bots forfeited.")
    for bot, faults in test.faults.items():
        lines.append(f"{printable(bot)} made {count(faults, 'fault')}; --out keeps the matches.")
    return "\n".join(lines)


def _finding(test: SequentialTest) -> str:
    new, old, elo, margin = test.new, test.old, test.lead.elo, test.elo_margin
    is_clear = margin is not None and abs(elo) > margin
    if test.verdict == "pass":
        if test.elo0 >= 0 or (is_clear and elo > 0):
            return f"{new} is stronger than {old}"
        return f"{new} is within {-test.elo0:g} Elo of {old}, or better"
    if test.verdict == "fail":
        if test.elo1 <= 0 or (is_clear and elo < 0):
            return f"{new} is weaker than {old}"
        return f"{new} does not lead {old} by the {test.elo1:g} Elo that it needs to pass"
    pairs = count(test.pairs, "pair")
    if is_clear:
        strength = "stronger" if elo > 0 else "weaker"
        return f"{new} looks {strength} than {old}, but the test stopped after {pairs}"
    return f"after {pairs} it is too early to tell whether {new} is stronger than {old}"
