"""How far a run has got: a bar on a terminal, and a few plain lines elsewhere."""

from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from referee.report.terminal.matches import plain_console

_PLAIN_LINES = 5


class ProgressDisplay:
    """The display of a run's notices and progress, on standard error. Use it in a `with` statement."""

    def __init__(self, verb: str = "played") -> None:
        self._verb = verb
        self._console = plain_console(stderr=True)
        self._bar = Progress(
            "Matches",
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            "left",
            TimeRemainingColumn(),
            console=self._console,
            refresh_per_second=4,
            transient=True,
        )
        self._lines_shown = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.tasks:
            self._bar.stop()

    def notify(self, notice: str) -> None:
        self._console.print(notice, soft_wrap=True)

    def update(self, played: int, total: int) -> None:
        if self._console.is_terminal:
            if not self._bar.tasks:
                self._bar.add_task("", total=total)
                self._bar.start()
            self._bar.update(self._bar.task_ids[0], completed=played)
        elif (lines_due := 1 + played * _PLAIN_LINES // max(total, 1)) > self._lines_shown:
            self._lines_shown = lines_due
            self._console.print(f"{played:,} of {total:,} matches {self._verb}")
