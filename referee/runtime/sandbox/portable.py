"""The base classes for starting a bot's process, which work on any system and have no sandbox."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from referee.game.locations import with_game_folders
from referee.inputs.secret_variables import inherited_environment
from referee.match.limits import Limits

OWN_PROCESS_GROUP: dict[str, Any]
"""The arguments for `Popen` that keep Ctrl-C from a child, so that the referee can stop it in good order."""
if sys.platform == "win32":
    OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_PROCESS_GROUP = {"start_new_session": True}


@dataclass(frozen=True)
class Launch:
    """A command, and all that it should be able to reach."""

    command: tuple[str, ...]
    folder: Path
    limits: Limits
    environment: Mapping[str, str] = field(default_factory=dict)
    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    network: bool = False
    cores: tuple[int, ...] = ()
    """The cores that it must keep to, if it is limited to some."""


class Invocation(NamedTuple):
    """The final command line and environment of a launch, with any sandbox wrapped around it."""

    command: list[str]
    environment: dict[str, str]
    start_marker: bytes = b""
    """The bytes written to stderr just before the command runs. An earlier failure is the machine's fault."""


def find_program(word: str, folder: Path) -> str | None:
    """The file that the first word of a command names, when the command is run in that folder.

    Left to itself, Windows would look for ./bot in the referee's folder, and would not take npm for npm.cmd.
    """
    if not os.path.dirname(word):  # noqa: PTH120
        return shutil.which(word)
    # Before Python 3.12, `which` adds no extension to a path that has a folder.
    extensions = (".exe", ".com", ".bat", ".cmd", "") if sys.platform == "win32" else ("",)
    return next(filter(None, (shutil.which(f"{folder / word}{extension}") for extension in extensions)), None)


CoresByProcess = Mapping[int, tuple[int, ...]]
"""The cores that each process is limited to. They are empty for one that may use any."""


class CpuAffinity:
    """The interface for pinning processes to one core.

    This base class does nothing, for systems that cannot.
    """

    cores: tuple[int, ...] = ()
    """The cores that the referee may use when it is not pinned."""
    is_pinned = False

    def pin(self, bots: CoresByProcess) -> None:
        pass

    def unpin(self, bots: CoresByProcess) -> None:
        pass


class System:
    """The operating system's features for running bots. This base class is the portable fallback."""

    limits_files = False
    limits_cores = False
    polls_pipes = False
    trusts_last_trial = False
    """Whether an earlier command's successful trial of the sandbox may stand in for a new one."""

    def sandbox_problem(self) -> str | None:
        """Why there is no sandbox, if there is none."""
        return "bubblewrap exists on Linux only"

    def distrust_sandbox(self) -> None:
        """Have the next command try the sandbox out again, since it has just failed."""

    def sandboxed(self, launch: Launch, secrets: Collection[Path], scratch: Path) -> Invocation:
        raise OSError(self.sandbox_problem())

    def unconfined(self, launch: Launch, scratch: Path) -> Invocation:
        temporary = dict.fromkeys(("REFEREE_SCRATCH", "TMPDIR", "TEMP", "TMP"), str(scratch))
        # Logs are read as UTF-8, but on Windows Python would write to a pipe in the local code page.
        environment = {
            **inherited_environment(),
            **temporary,
            "PYTHONIOENCODING": "utf-8",
            **launch.environment,
        }
        word, *rest = launch.command
        return Invocation([find_program(word, launch.folder) or word, *rest], with_game_folders(environment))

    def cpu_affinity(self) -> CpuAffinity:
        return CpuAffinity()

    def waits_ms(self, pids: Collection[int]) -> dict[int, float]:
        """How long each thread of these processes has waited for a core, where the system can tell."""
        return {}
