"""How far a run has got: a bar on a terminal, a few plain lines elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

_PLAIN_LINES = 5


@contextmanager
def progress_display(console: Console, total: int) -> Iterator[Callable[[int], None]]:
    if not console.is_terminal:
        yield _plain_lines(console, total)
        return
    columns = (
        "Matches",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        "left",
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=console, refresh_per_second=4, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda played: bar.update(task, completed=played)


def _plain_lines(console: Console, total: int) -> Callable[[int], None]:
    last_part = -1

    def show(played: int) -> None:
        nonlocal last_part
        part = played * _PLAIN_LINES // max(total, 1)
        if part > last_part:
            last_part = part
            console.print(f"{played:,} of {total:,} matches played")

    return show
