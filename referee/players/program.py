"""A bot that is ready to start."""

import sys
from dataclasses import dataclass
from pathlib import Path

from referee.bots import VERSIONS
from referee.match.fixture import Identity


@dataclass(frozen=True)
class Program:
    identity: Identity
    command: tuple[str, ...]
    folder: Path | None = None
    """Its built copy. A built-in has none."""


def built_in(bot: str, name: str) -> Program:
    return Program(Identity(name, f"{bot}-{VERSIONS[bot]}"), ("{python}", "-P", "-m", "referee.bots", bot))


def expand(command: tuple[str, ...] | list[str]) -> list[str]:
    return [word.replace("{python}", sys.executable) for word in command]
