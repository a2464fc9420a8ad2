"""Built bots, and the checks made on a command before it is started."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from referee.build import cache
from referee.match.faults import FaultCode, Violation
from referee.match.scheduled import BotId
from referee.runtime.sandbox.portable import find_program

FOLDER = "bot"


@dataclass(frozen=True, eq=False)
class Program:
    """A bot that is built and ready to start: its identity, its command and the paths that it needs."""

    identity: BotId
    command: tuple[str, ...]
    transport: str = "grpc"
    """A manifest's transport, or a key of `PLAYER_KINDS`."""
    environment: Mapping[str, str] = field(default_factory=dict)
    built: Path | None = None
    """The cache folder that holds the built copy, in its subfolder `FOLDER`. A built-in has none."""
    readable: tuple[Path, ...] = ()
    """The folders of the cache that it runs from: its built copy, and any packages that it needs."""
    parameters: Mapping[str, float] = field(default_factory=dict)
    details: object = None
    """What only the seat of its kind understands."""

    @property
    def has_variant(self) -> bool:
        """Whether arguments, environment variables or parameters were given to it."""
        return "+" in self.identity.hash

    def is_intact(self) -> bool:
        return all(map(cache.is_intact, self.readable))

    def build_stamp(self) -> object:
        """A value that changes if its built copy is deleted and made again."""
        return self.built and cache.sealed_at(self.built)


def expand(command: Iterable[str]) -> tuple[str, ...]:
    return tuple(word.replace("{python}", sys.executable) for word in command)


def why_it_cannot_run(word: str, folder: Path) -> Violation | None:
    """Check for the usual reasons why a program cannot start, which the system would report obscurely."""
    if not os.path.dirname(word):  # noqa: PTH120
        if shutil.which(word):
            return None
        is_own_file = (folder / word).exists()
        code = FaultCode.PROGRAM_NEEDS_PATH if is_own_file else FaultCode.PROGRAM_NOT_INSTALLED
        return Violation.of(code, program=word)
    path = folder / word
    if sys.platform == "win32":
        exists = path.is_file() or find_program(word, folder)
        return None if exists else Violation.of(FaultCode.PROGRAM_MISSING, program=word)
    if not path.is_file():
        return Violation.of(FaultCode.PROGRAM_MISSING, program=word)
    if not os.access(path, os.X_OK):
        return Violation.of(FaultCode.NOT_EXECUTABLE, program=word)
    with path.open("rb") as file:
        first_line = file.readline(300)
    if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        return Violation.of(FaultCode.CRLF_SCRIPT, program=word)
    return None
