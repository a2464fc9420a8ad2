"""Collects a process's log output, up to a size limit."""

from collections.abc import Callable

from referee.inputs.excerpts import CUT, excerpt

TAIL_BYTES = 2000
_SEARCHED_BYTES = 256 << 10
"""How far back a crash message is looked for. Java's deepest stack trace has 1,024 lines."""


class Log:
    """The log of one process: the text that has not been taken yet, and an excerpt for a fault."""

    def __init__(
        self,
        most_bytes: int,
        own_folder: str = "",
        echo: Callable[[str], object] | None = None,
        catch_up: Callable[[], None] = lambda: None,
    ) -> None:
        """`catch_up` reads what is still in the pipe, since an answer can arrive before an earlier print."""
        self._most_bytes = most_bytes
        self._own_folder = own_folder.encode()
        self.unread = b""
        self._echo = echo
        self.catch_up = catch_up
        self.renew()

    def renew(self) -> None:
        """Reset the size limit and the tail, since each match has its own allowance."""
        self._bytes_left = self._most_bytes
        self._kept = bytearray()

    def write(self, data: bytes) -> None:
        self._kept += data
        if len(self._kept) > 2 * _SEARCHED_BYTES:
            self._kept[TAIL_BYTES:-_SEARCHED_BYTES] = f"\n{CUT}\n".encode()
        if self._echo:
            self._echo(self._text(data))
        if self._bytes_left >= 0:
            self.unread += data[: self._bytes_left]
            self._bytes_left -= len(data)
            if self._bytes_left < 0:
                self.unread += b"\n"

    @property
    def cut_at_kb(self) -> int | None:
        """The size limit, once the log has gone past it."""
        return self._most_bytes >> 10 if self._bytes_left < 0 else None

    def take(self) -> str:
        """What was written since the last call."""
        self.catch_up()
        if not self.unread:
            return ""
        data, self.unread = self.unread, b""
        return self._text(data)

    @property
    def tail(self) -> str:
        """The end of the log and the start of its crash message, in at most `TAIL_BYTES`."""
        self.catch_up()
        return excerpt(self._text(bytes(self._kept)), TAIL_BYTES)

    def _text(self, data: bytes) -> str:
        # Paths are made relative: the author knows a file as bot.py, not by the path of its copy.
        return data.replace(self._own_folder, b"").decode(errors="replace")
