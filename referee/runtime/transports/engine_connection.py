"""The connection to an engine: the lines of its protocol, on its standard input and output."""

import math
from collections.abc import Callable, Sequence

from referee.game.contract import Json
from referee.match.faults import FaultCode, Violation
from referee.protocol.replies import Answer, Reply
from referee.runtime.processes.process import Process
from referee.runtime.sandbox import this_system
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.engine_protocol import EngineProtocol
from referee.runtime.transports.inbox import Disconnected, Inbox
from referee.runtime.transports.stdio import LineReader

# A search that shows hundreds of lines at each depth stays far below this.
_FLOOD_MB = 16
_FLOOD_BYTES_A_MS = 1000
_LEAST_LINE_BYTES = 64
"""A shorter line counts as this long, since it is as much work to read."""


class EngineConnection(Connection):
    """A connection whose messages are `{"lines": [...]}`. Its protocol turns the output into replies."""

    def __init__(
        self, inbox: Inbox, protocol: EngineProtocol, listener: Callable[[Json], None] | None
    ) -> None:
        """`listener` is shown every line, in both directions."""
        super().__init__(inbox)
        self.protocol = protocol
        self.can_block = this_system().polls_pipes
        self._listener = listener
        self._reader = LineReader(inbox, self._hear)
        self._process: Process | None = None
        self._bytes_heard = 0
        self._asked_ms = inbox.stopwatch.real_ms()

    def greet(self, process: Process) -> None:
        self._process = process
        self.write([self.protocol.greeting])

    def send(self, message: Json) -> None:
        if lines := message.get("lines"):
            self._bytes_heard, self._asked_ms = 0, self.inbox.stopwatch.real_ms()
            self.write(lines)

    def write(self, lines: Sequence[str]) -> None:
        if self._process and not self._process.stdin.is_closing():
            if self._listener:
                self._listener({"to_engine": lines})
            self._process.stdin.write("\n".join([*lines, ""]).encode())

    def close(self) -> None:
        self.write(["quit"])
        if self._process:
            self._process.stdin.close()

    def feed(self, data: bytes) -> None:
        """Takes the engine's output. Empty `data` means that it has ended."""
        self._bytes_heard += max(len(data), _LEAST_LINE_BYTES * data.count(b"\n"))
        if (excess := self._bytes_heard - (_FLOOD_MB << 20)) > 0:
            elapsed_ms = self.inbox.stopwatch.real_ms() - self._asked_ms
            if excess > _FLOOD_BYTES_A_MS * elapsed_ms:
                self.inbox.deliver(Disconnected(Violation.of(FaultCode.FLOOD)))
        self._reader.feed(data)

    def quick_answer(self, turn_id: int, most_ms: int) -> Answer | None:
        assert self._process is not None
        real_ms, unread = self.inbox.stopwatch.real_ms, self.inbox.unread
        until_ms, left_ms = real_ms() + most_ms, most_ms
        while not unread and left_ms > 0 and (data := self._process.take_output(left_ms)):
            self.feed(data)
            left_ms = math.ceil(until_ms - real_ms())
        if unread and isinstance(answer := unread[0].message, Answer):
            unread.popleft()
            return answer
        return None

    def _hear(self, line: bytes) -> Reply | None:
        if self._listener and line.strip():
            self._listener({"from_engine": [line.decode(errors="backslashreplace").rstrip()]})
        heard = self.protocol.hear(line)
        if isinstance(heard, list):
            self.write(heard)
            return None
        return heard
