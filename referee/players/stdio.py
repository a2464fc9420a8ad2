"""The stdio transport: a message a line, as JSON."""

from referee.match.faults import Reason
from referee.players.link import CLOSED, Gone, Link
from referee.protocol.lines import read_line


class LineReader:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._begun = b""

    def feed(self, data: bytes) -> None:
        """No bytes mean the stream's end."""
        link = self._link
        if link.gone:
            return
        *lines, self._begun = (self._begun + (data or b"\n")).split(b"\n")
        for line in lines:
            if len(line) > link.most_bytes:
                self._begun = line
                break
            if line.strip() and not link.gone:
                link.deliver(read_line(line))
        if len(self._begun) > link.most_bytes:
            link.deliver(Gone(Reason.MALFORMED, f"wrote a line longer than {link.most_bytes >> 10} KB"))
        if not data:
            link.deliver(CLOSED)
