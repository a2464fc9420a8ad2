"""What a bot may use of its machine."""

from dataclasses import asdict, dataclass
from typing import Literal

from referee.games.contract import Json

SandboxSetting = Literal["auto", "required", "off"]


@dataclass(frozen=True)
class Limits:
    sandbox: SandboxSetting = "auto"
    memory_mb: int = 1024
    processes: int = 32
    file_mb: int = 64
    message_kb: int = 64
    log_kb: int = 32

    def in_force(self, sandboxed: bool, files_limited: bool) -> Json:
        """As a result records them: null for a limit that lapsed."""
        sandbox = {"sandbox": "bubblewrap" if sandboxed else "none"}
        return asdict(self) | sandbox | ({} if files_limited else {"file_mb": None})
