"""The state and the verdict of `referee compare`, in words."""

from referee.inputs.text import count, printable
from referee.report.caveats import WHAT_TO_VARY
from referee.report.endings import describe_endings
from referee.report.figures import payoff_digits, payoff_text
from referee.stats.estimate import Estimate
from referee.stats.sequential import BOUNDS
from referee.tournament.sequential_test import SequentialTest

_BOUND_WORDS = {"lower": "at least", "upper": "at most"}


def describe_progress(test: SequentialTest) -> str:
    figures = [f"{test.pairs:,} pairs"]
    if test.by != "payoff":
        figures = [f"{test.pairs:,} pairs {test.pentanomial}", f"Elo {_elo_text(test.elo, 1)}"]
    if test.by != "wins":
        figures.append(f"{'Points' if test.by == 'points' else 'Payoff lead'} {payoff_text(test.lead)}")
    return "  ".join([*figures, f"LLR {test.llr:+z.2f} ({BOUNDS[0]:+.2f}, {BOUNDS[1]:+.2f})"])


def describe_verdict(test: SequentialTest) -> str:
    """One sentence."""
    lead = test.lead
    if test.by == "wins":
        figure = f"{_elo_text(lead, 0)} Elo"
    elif test.by == "points":
        figure = f"{payoff_text(lead)} points a match, with the luck taken out"
    else:
        figure = f"a lead in payoff of {payoff_text(lead)} a match"
    if lead.interval is None and test.repeated_pairs:
        return printable(f"nothing varied, so these matches cannot tell whether {_question(test)}.")
    return printable(f"{_finding(test, lead)}: {figure}.")


def describe_outcome(test: SequentialTest) -> str:
    endings = [printable(describe_endings(test.tally.counts.endings))] if test.tally.counts.endings else []
    lines = [
        *endings,
        describe_progress(test),
        f"{(test.verdict or 'inconclusive').upper()}: {describe_verdict(test)}",
    ]
    if test.repeated_pairs:
        lines.append(
            f"Nothing varied in {count(test.repeated_pairs, 'pair')}: each repeated an earlier one move for "
            f"move, and added no certainty. {WHAT_TO_VARY}, or give more openings with --from."
        )
    if lost_by_both := test.played - test.pairs:
        lines.append(f"{count(lost_by_both, 'pair')} did not count, because both bots forfeited.")
    for bot, faults in test.faults.items():
        lines.append(f"{printable(bot)} made {count(faults, 'fault')}; --out keeps the matches.")
    return "\n".join(lines)


def _elo_text(elo: Estimate, digits: int) -> str:
    value = f"{elo.value:+z.{digits}f}"
    if elo.bound:
        return f"{_BOUND_WORDS[elo.bound]} {value}"
    return value if elo.margin is None else f"{value} ± {elo.margin:.{digits}f}"


def _hypothesis_text(test: SequentialTest, elo: float) -> str:
    """A lead that the test was given in Elo, in the unit that it is on."""
    lead = test.leads.lead_of(elo) if test.leads and test.by == "payoff" else 0
    if not lead:
        return f"{elo:g} Elo"
    return f"{lead:.{payoff_digits([Estimate(lead)])}f} a match"


def _question(test: SequentialTest) -> str:
    return f"{test.new} is stronger than {test.old}"


def _finding(test: SequentialTest, lead: Estimate) -> str:
    new, old = test.new, test.old
    if test.verdict == "pass":
        if test.elo0 >= 0 or lead.is_above_zero:
            return f"{new} is stronger than {old}"
        return f"{new} is within {_hypothesis_text(test, -test.elo0)} of {old}, or better"
    if test.verdict == "fail":
        if test.elo1 <= 0 or lead.is_below_zero:
            return f"{new} is weaker than {old}"
        return f"{new} does not lead {old} by the {_hypothesis_text(test, test.elo1)} that it needs to pass"
    pairs = count(test.pairs, "pair")
    if lead.is_above_zero or lead.is_below_zero:
        strength = "stronger" if lead.is_above_zero else "weaker"
        return f"{new} looks {strength} than {old}, but the test stopped after {pairs}"
    return f"after {pairs} it is too early to tell whether {_question(test)}"
