"""What a process writes for people to read, within bounds however much it writes."""

from collections.abc import Callable

TAIL_BYTES = 2000


class Log:
    def __init__(self, most_bytes: int, own_folder: str = "") -> None:
        self._most_bytes = most_bytes
        self._own_folder = own_folder.encode()
        self._unread = b""
        self.echo: Callable[[str], object] | None = None
        self.catch_up: Callable[[], None] = lambda: None
        """Takes in what is still on its way. An answer comes by another road, and may overtake it."""
        self.renew()

    def renew(self) -> None:
        """Each match has an allowance of its own."""
        self._room = self._most_bytes
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        if self.echo:
            self.echo(self._text(data))
        if self._room >= 0:
            self._unread += data[: self._room]
            self._room -= len(data)
            if self._room < 0:
                self._unread += f"\n[cut: the limit is {self._most_bytes >> 10} KB a match]\n".encode()

    def take(self) -> str:
        """What was written since the last call."""
        self.catch_up()
        if not self._unread:
            return ""
        data, self._unread = self._unread, b""
        return self._text(data)

    @property
    def tail(self) -> str:
        self.catch_up()
        return self._text(self._tail)

    def _text(self, data: bytes) -> str:
        # The author knows a file as bot.py, and not by where its copy ran.
        return data.replace(self._own_folder, b"").decode(errors="replace")
