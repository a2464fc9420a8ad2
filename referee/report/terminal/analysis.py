"""What `referee analyse` prints."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from referee.analysis.decisions import Decision, Position
from referee.analysis.luck import Roll
from referee.analysis.match_analysis import MatchAnalysis, lead
from referee.analysis.summary import Mistake, Summary
from referee.game.contract import Rules
from referee.inputs.text import count, printable, printable_lines


def show_match_analysis(console: Console, analysis: MatchAnalysis, rules: Rules, bot: str | None) -> None:
    """Every roll, and every decision of `bot` or else of all the bots, followed by the totals."""
    result = analysis.result
    console.print(f"Match {result.id}, {rules.label}", style="bold")
    decisions = [d for d in analysis.decisions if bot in (None, result.bots[d.seat - 1])]
    rows = {decision.step: _decision_row(decision) for decision in decisions}
    rows |= {roll.step: _roll_row(roll, rules) for roll in analysis.rolls}
    headings = ["Step", "Seat", "Played", "Better", "Cost", *(["Luck"] if analysis.rolls else [])]
    _print_table(console, headings, [rows[step][: len(headings)] for step in sorted(rows)], left={2, 3})
    totals = zip(result.bots, analysis.points, analysis.luck, analysis.lost, strict=True)
    _print_table(
        console,
        ["Seat", "Bot", "Points", "Luck", "Lost by decisions"],
        [
            [str(seat), printable(name), f"{points:g}", f"{luck:+z.2f}", f"{lost:.2f}"]
            for seat, (name, points, luck, lost) in enumerate(totals, 1)
        ],
        left={1},
    )


def describe_skill_and_luck(analysis: MatchAnalysis, rules: Rules, bot: str | None) -> str:
    """One line, for `bot` or else for the seat that ranked first."""
    result = analysis.result
    seat = 1 + (result.ranks.index(min(result.ranks)) if bot is None else result.bots.index(bot))
    margin, luck = lead(analysis.points, seat, rules), lead(analysis.luck, seat, rules)
    against = "its opponent" if max(rules.sides) == 2 else "the mean of its opponents"
    line = (
        f"{printable(result.bots[seat - 1])} (seat {seat}) finished {margin:+z.1f} points from {against}: "
        f"{margin - luck:+z.1f} from skill and {luck:+z.1f} from luck."
    )
    forfeits = ", ".join(f"seat {forfeiter}" for forfeiter in result.forfeits)
    resigned = ", ".join(f"seat {resigner}" for resigner in result.resigned)
    for seats, verb in (forfeits, "forfeited"), (resigned, "resigned"):
        line += f" No points are counted for {seats}, which {verb}." if seats else ""
    return line


def show_summary(console: Console, summary: Summary) -> None:
    console.print(f"{summary.rules.label}, {count(summary.matches, 'match', 'matches')}", style="bold")
    bots = sorted(
        summary.bots.items(), key=lambda item: ((item[1].luck - item[1].lead) / item[1].matches, item[0])
    )
    _print_table(
        console,
        ["Bot", "Matches", "Lead a match", "From skill", "From luck"],
        [
            [printable(bot), str(own.matches)]
            + [f"{points / own.matches:+z.2f}" for points in (own.lead, own.lead - own.luck, own.luck)]
            for bot, own in bots
        ],
        left={0},
    )
    _print_table(
        console,
        ["Bot", "Role and phase", "Decisions", "Lost a decision", "Lost a match"],
        [
            [
                printable(bot),
                _situation(role, phase),
                str(costs.count),
                f"{costs.mean:.3f}",
                f"{costs.total / own.matches:.2f}",
            ]
            for bot, own in bots
            for (role, phase), costs in sorted(own.by_situation.items())
        ],
        left={0, 1},
    )


def show_points_lost(console: Console, summary: Summary) -> None:
    """The best bot comes first. One that made no decision is left out."""
    judged = {bot: own.costs for bot, own in summary.bots.items() if own.costs.moments.count}
    rows = []
    for bot, costs in sorted(judged.items(), key=lambda item: (item[1].moments.mean, item[0])):
        lost = costs.per_decision
        interval = f"{lost.interval[0]:.3f} to {lost.interval[1]:.3f}" if lost.interval else "too few"
        rows.append([printable(bot), f"{costs.moments.count:,}", f"{lost.value:.3f}", interval])
    _print_table(console, ["Bot", "Decisions", "Lost a decision", "95% interval"], rows, left={0})


def show_mistake(
    console: Console, place: int, mistake: Mistake, position: Position, commands: Sequence[str]
) -> None:
    decision = mistake.decision
    console.print(
        f"{place}. {printable(mistake.bot)} lost {decision.cost:.2f} points at step {decision.step} "
        f"(seat {decision.seat}, {_situation(decision.role, decision.phase)})",
        style="bold",
        soft_wrap=True,
    )
    console.out(printable_lines(position.board))
    console.out(f"Played: {printable(', then '.join(position.played))}")
    console.out(f"Better: {printable(', then '.join(position.better))}")
    console.out("".join(f"{printable(command)}\n" for command in commands))


def describe_method(rules: Rules) -> str:
    if rules.has_secrets:
        return "The figures are estimates. Each move is judged only on what its seat knew at the time."
    return "Costs and luck are in points, as the game's evaluator estimates them."


def _situation(role: str, phase: str) -> str:
    return printable(", ".join(filter(None, (role, phase))) or "play")


def _decision_row(decision: Decision) -> list[str]:
    better = printable(decision.best) if decision.cost else ""
    return [
        str(decision.step),
        str(decision.seat),
        printable(decision.move),
        better,
        f"{decision.cost:.2f}",
        "",
    ]


def _roll_row(roll: Roll, rules: Rules) -> list[str]:
    """Its luck is for the seat that rolled: what it gained, less what its opponents did."""
    luck = f"{lead(roll.luck, roll.seat, rules):+z.2f}" if roll.seat else ""
    return [
        str(roll.step),
        str(roll.seat or ""),
        printable(rules.describe_chance(roll.outcome)),
        "",
        "",
        luck,
    ]


def _print_table(console: Console, headings: list[str], rows: list[list[str]], left: set[int]) -> None:
    """Print the rows. `left` has the columns of text, which are aligned to the left."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="left" if column in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console.print(table)
