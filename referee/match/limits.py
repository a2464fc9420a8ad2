"""The limits on what a bot may use of its machine."""

from dataclasses import dataclass
from typing import Literal

from referee.game.contract import Json
from referee.match.encoding import JsonEncoding, Key

SandboxSetting = Literal["auto", "required", "off"]


@dataclass(frozen=True)
class Limits:
    """What each bot may use. docs/organisers/sandbox.md explains each limit."""

    sandbox: SandboxSetting = "auto"
    memory_mb: int = 1024
    processes: int = 32
    file_mb: int = 64
    message_kb: int = 64
    log_kb: int = 32
    cores: int = 1
    """How many cores it may use at a time; 0 for all of them."""
    pause_outside_turn: bool = True

    def in_force(self, sandboxed: bool, files_limited: bool, cores_limited: bool = True) -> Json:
        """The limits as a result records them, with null for one that this machine cannot enforce."""
        limits = LIMITS_ENCODING.encode(self)
        limits["sandbox"] = "bubblewrap" if sandboxed else "none"
        if not files_limited:
            limits["file_mb"] = None
        if self.cores and not cores_limited:
            limits["cores"] = None
        return limits


LIMITS_ENCODING = JsonEncoding(
    Limits,
    Key("sandbox", "sandbox", str),
    Key("memory_mb", "memory_mb", int),
    Key("processes", "processes", int),
    Key("file_mb", "file_mb", int),
    Key("message_kb", "message_kb", int),
    Key("log_kb", "log_kb", int),
    Key("cores", "cores", int, omitted_value=0),
    Key("pause_outside_turn", "pause_outside_turn", bool, omitted_value=False),
)
