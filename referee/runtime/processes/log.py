"""What a process writes for people to read, within bounds however much it writes."""

from collections.abc import Callable

TAIL_BYTES = 2000


class Log:
    """The log of one process: what has not been taken yet, and the last that it wrote."""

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
        """Each match has an allowance of its own."""
        self._room = self._most_bytes
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        if self._echo:
            self._echo(self._text(data))
        if self._room >= 0:
            self._unread += data[: self._room]
            self._room -= len(data)
            if self._room < 0:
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
        # The author knows a file as bot.py, and not by where its copy ran.
        return data.replace(self._own_folder, b"").decode(errors="replace")
