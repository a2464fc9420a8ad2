"""The table of `referee analyse` that ranks the bots by the points that they lose for each decision."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from referee.analysis.summary import Summary
from referee.inputs.text import printable


def show_points_lost(console: Console, summary: Summary) -> None:
    """The best bot comes first. One that made no decision is left out."""
    figures = [Column(name, justify="right") for name in ("Decisions", "Lost a decision", "95% interval")]
    table = Table(Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD, pad_edge=False)
    judged = {bot: own.costs for bot, own in summary.bots.items() if own.costs.moments.count}
    for bot, costs in sorted(judged.items(), key=lambda item: (item[1].moments.mean, item[0])):
        lost = costs.per_decision
        interval = f"{lost.interval[0]:.3f} to {lost.interval[1]:.3f}" if lost.interval else "too few"
        table.add_row(printable(bot), f"{costs.moments.count:,}", f"{lost.value:.3f}", interval)
    console.print(table)
