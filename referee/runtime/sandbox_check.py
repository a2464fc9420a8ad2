"""Decides whether bots may run on a machine that has no sandbox."""

import sys
from collections.abc import Callable, Iterable

from referee.build.sources import Source
from referee.inputs.errors import InputError
from referee.inputs.text import printable
from referee.match.limits import Limits
from referee.runtime.sandbox import this_system

_NAMES_SHOWN = 3
_HOW_TO_GET_ONE = {
    "linux": "install bubblewrap 0.6.1 or later, as with `sudo apt install bubblewrap`",
    "darwin": "run the referee in a Linux virtual machine that has bubblewrap, such as one made with Lima",
    "win32": "run the referee in WSL 2, after `wsl --install` and then `sudo apt install bubblewrap`",
}


def check_sandbox(limits: Limits, players: Iterable[object], notify: Callable[[str], None]) -> None:
    """Call this before any bot is built. Raises `InputError` if one must not run without the sandbox."""
    if (problem := missing_sandbox(limits)) is None:
        return
    if names := [player.name for player in players if isinstance(player, Source) and player.needs_sandbox]:
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
        bots = (
            f"bots from a download, a zip or a pattern ({printable(', '.join(names[:_NAMES_SHOWN]))}{more})"
        )
        raise no_sandbox_error(problem, bots, 'add --sandbox off, or sandbox = "off" in the tournament file')
    notify(f"No sandbox: {problem}. Bots run with your own rights.")


def no_sandbox_error(problem: str, bots: str, how_to_allow: str) -> InputError:
    """The refusal, with both ways forward."""
    return InputError(
        f"sandbox: {problem}, and {bots} do not run without one. They could read the seed and your files.\n"
        f"Either {_HOW_TO_GET_ONE.get(sys.platform, 'run the referee on Linux, with bubblewrap')}.\n"
        f"Or, if you trust their code, {how_to_allow}."
    )


def missing_sandbox(limits: Limits) -> str | None:
    """Why bots cannot have the sandbox that they should. Raises `InputError` if it is required."""
    if limits.sandbox == "off" or (problem := this_system().sandbox_problem()) is None:
        return None
    if limits.sandbox == "required":
        raise InputError(f"sandbox: is required, but {problem}")
    return problem
