"""The stdio transport: one JSON message a line, on a process's standard input and output."""

from collections.abc import Callable

from referee.game.contract import Json
from referee.match.faults import FaultCode, Violation
from referee.protocol.lines import future_lines, read_line, write_line
from referee.protocol.replies import Answer, Reply
from referee.runtime.processes.process import Process
from referee.runtime.sandbox import this_system
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import CLOSED, Disconnected, Inbox


class StdioConnection(Connection):
    """A connection that writes to a bot's standard input.

    A `LineReader` fills the inbox from the bot's standard output.
    """

    def __init__(self, reader: "LineReader", process: Process) -> None:
        super().__init__(reader.inbox)
        self._reader = reader
        self._process = process
        self._stdin = process.stdin
        self.can_block = this_system().polls_pipes

    def send(self, message: Json) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(write_line(message))

    def send_with_unknown_fields(self, message: Json) -> None:
        if not self._stdin.is_closing():
            self._stdin.writelines(future_lines(message))

    def close(self) -> None:
        self._stdin.close()

    def quick_answer(self, turn_id: int, most_ms: int) -> Answer | None:
        if not (data := self._process.take_output(most_ms)):
            return None
        if (
            self._reader.is_one_line(data)
            and type(reply := read_line(data)) is Answer
            and reply.id == turn_id
        ):
            return reply
        self._reader.feed(data)
        return None


def _read_message(line: bytes) -> Reply | None:
    return read_line(line) if line.strip() else None


class LineReader:
    """Cuts a bot's output into lines, and delivers the messages that `read` finds in them."""

    def __init__(self, inbox: Inbox, read: Callable[[bytes], Reply | None] = _read_message) -> None:
        self.inbox = inbox
        self._read = read
        self._most_bytes = inbox.message_kb << 10
        self._unfinished_line = b""

    def is_one_line(self, data: bytes) -> bool:
        """Whether `feed` would deliver this data as one message, and keep none of it."""
        if self._unfinished_line or self.inbox.is_closed:
            return False
        return data.find(b"\n") == len(data) - 1 <= self._most_bytes

    def feed(self, data: bytes) -> None:
        """Empty `data` means that the stream has ended."""
        inbox = self.inbox
        if inbox.is_closed:
            return
        *lines, self._unfinished_line = (self._unfinished_line + (data or b"\n")).split(b"\n")
        for line in lines:
            if len(line) > self._most_bytes:
                self._unfinished_line = line
                break
            if not inbox.is_closed and (message := self._read(line)) is not None:
                inbox.deliver(message, line)
        if len(self._unfinished_line) > self._most_bytes:
            inbox.deliver(Disconnected(Violation.of(FaultCode.LINE_TOO_LONG, limit_kb=inbox.message_kb)))
        if not data:
            inbox.deliver(CLOSED)
