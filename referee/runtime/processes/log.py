"""Collects a process's log output, up to a size limit."""

from collections.abc import Callable

TAIL_BYTES = 2000


class Log:
    """The log of one process: the text that has not been taken yet, and the last bytes written."""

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
        self._unread = b""
        self._echo = echo
        self._catch_up = catch_up
        self.renew()

    def renew(self) -> None:
        """Reset the size limit and the tail, since each match has its own allowance."""
        self._bytes_left = self._most_bytes
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        if self._echo:
            self._echo(self._text(data))
        if self._bytes_left >= 0:
            self._unread += data[: self._bytes_left]
            self._bytes_left -= len(data)
            if self._bytes_left < 0:
                self._unread += f"\n[cut: the limit is {self._most_bytes >> 10} KB a match]\n".encode()

    def take(self) -> str:
        """What was written since the last call."""
        self._catch_up()
        if not self._unread:
            return ""
        data, self._unread = self._unread, b""
        return self._text(data)

    @property
    def tail(self) -> str:
        self._catch_up()
        return self._text(self._tail)

    def _text(self, data: bytes) -> str:
        # Paths are made relative: the author knows a file as bot.py, not by the path of its copy.
        return data.replace(self._own_folder, b"").decode(errors="replace")
