"""The stdio transport: one JSON message a line, on a process's standard input and output."""

from referee.game.contract import Json
from referee.match.faults import FaultCode, Violation
from referee.protocol.lines import future_lines, read_line, write_line
from referee.runtime.processes.process import Process
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import CLOSED, Disconnected, Inbox, Received

_POLL_MS = 1


class StdioConnection(Connection):
    """A connection that writes to a bot's standard input.

    A `LineReader` fills the inbox from the bot's standard output.
    """

    def __init__(self, inbox: Inbox, process: Process) -> None:
        super().__init__(inbox)
        self._process = process
        self._stdin = process.stdin

    def send(self, message: Json) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(write_line(message))

    def send_with_unknown_fields(self, message: Json) -> None:
        if not self._stdin.is_closing():
            self._stdin.writelines(future_lines(message))

    def close(self) -> None:
        self._stdin.close()

    def receive_at_once(self) -> Received | None:
        """Poll the pipe briefly, since a quick bot answers in less time than one pass of the event loop."""
        inbox = self.inbox
        if not inbox.unread and inbox.stopwatch.may_block_briefly():
            self._process.poll_output(_POLL_MS)
        return inbox.unread.popleft() if inbox.unread else None


class LineReader:
    """Cuts a bot's output into lines, and delivers each as a message."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._most_bytes = inbox.message_kb << 10
        self._unfinished_line = b""

    def feed(self, data: bytes) -> None:
        """Empty `data` means that the stream has ended."""
        inbox = self._inbox
        if inbox.is_closed:
            return
        *lines, self._unfinished_line = (self._unfinished_line + (data or b"\n")).split(b"\n")
        for line in lines:
            if len(line) > self._most_bytes:
                self._unfinished_line = line
                break
            if line.strip() and not inbox.is_closed:
                inbox.deliver(read_line(line), line)
        if len(self._unfinished_line) > self._most_bytes:
            inbox.deliver(Disconnected(Violation.of(FaultCode.LINE_TOO_LONG, limit_kb=inbox.message_kb)))
        if not data:
            inbox.deliver(CLOSED)
