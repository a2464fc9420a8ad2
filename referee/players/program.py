"""A bot that is ready to start."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from referee.match.fixture import Identity
from referee.protocol.replies import Transport

FOLDER = "bot"


@dataclass(frozen=True, eq=False)
class Program:
    identity: Identity
    command: tuple[str, ...]
    transport: Transport = "grpc"
    environment: Mapping[str, str] = field(default_factory=dict)
    built: Path | None = None
    """Holds its built copy, as `FOLDER`. A built-in has none."""
    readable: tuple[Path, ...] = ()


def expand(command: Iterable[str]) -> tuple[str, ...]:
    return tuple(word.replace("{python}", sys.executable) for word in command)


def why_it_cannot_run(word: str, folder: Path) -> str | None:
    """The usual reasons, which the system itself would report obscurely."""
    if not os.path.dirname(word):  # noqa: PTH120
        if shutil.which(word):
            return None
        return f"{word} is not installed, or not on the PATH" + (
            f"; for the bot's own file, write ./{word}" if (folder / word).exists() else ""
        )
    path = folder / word
    if sys.platform == "win32":
        return None
    if not path.is_file():
        return f"{word} does not exist in the bot's built copy"
    if not os.access(path, os.X_OK):
        return f"{word} is missing its run bit; chmod +x {word}, or name its interpreter in the command"
    with path.open("rb") as file:
        first_line = file.readline(300)
    if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        return f"{word} has CRLF line ends, which break its #! line; save it with LF"
    return None
