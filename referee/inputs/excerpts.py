"""Shortens a program's log, keeping the start of its crash message as well as its end."""

import re
from collections.abc import Callable, Sequence

CUT = "[...]"
"""The mark that stands wherever text was left out. It has no words, so it suits every language."""

# Python ends a crash with its message. Go, Java, Node, Rust and C++ begin with it, and the stack follows.
_MESSAGE = re.compile(
    r"panic: |fatal error: |FATAL ERROR: |Exception in thread |panicked at |terminate called "
    r"|^(Uncaught )?[\w.$]*(Error|Exception)\b"
)
_FRAME = re.compile(r"\s+at ")
_CAUSE = re.compile(r"\s*(Caused by|\[cause\]): ")
_MOST_MESSAGE_LINES = 20
_MOST_CUTS = 3
_LONGEST_LINE_BYTES = 500


def excerpt_lines(log: str, most_lines: int) -> list[str]:
    """At most that many lines of the log, and a `CUT` line for each gap."""
    return _select(log.splitlines(), most_lines, lambda line: 1)


def excerpt(log: str, most_bytes: int) -> str:
    """The log in at most that many bytes of UTF-8, with each gap marked."""
    if len(log.encode()) <= most_bytes:
        return log
    lines = [_shortened(line) for line in log.rstrip("\n").split("\n")]
    room = most_bytes - _MOST_CUTS * (len(CUT) + 1)
    return "\n".join(_select(lines, room, lambda line: len(line.encode()) + 1)) + "\n"


def _select(lines: Sequence[str], room: int, size: Callable[[str], int]) -> list[str]:
    """Half of the room is for the start of the message. Its root cause and the last lines get the rest."""
    if sum(map(size, lines)) <= room:
        return list(lines)
    start, kept = _start_of_message(lines), set[int]()

    def keep(numbers: Sequence[int], room_to_leave: int = 0) -> None:
        nonlocal room
        for number in numbers:
            if number not in kept:
                if room - size(lines[number]) < room_to_leave:
                    return
                room -= size(lines[number])
                kept.add(number)

    keep(range(start, len(lines)), room_to_leave=room // 2)
    keep([number for number in range(start, len(lines)) if _CAUSE.match(lines[number])][-1:])
    keep(range(len(lines) - 1, -1, -1))
    shown: list[str] = []
    for number, line in enumerate(lines):
        text = line if number in kept else CUT
        if text != CUT or shown[-1:] != [CUT]:
            shown.append(text)
    return shown


def _start_of_message(lines: Sequence[str]) -> int:
    """The line where the last crash message begins. With none it is the first, as for a compiler's errors."""
    start = None
    for number, line in enumerate(lines):
        if _CAUSE.match(line) or _FRAME.match(line):
            continue
        heads_a_stack = number + 1 < len(lines) and _FRAME.match(lines[number + 1]) and line[:1].isalpha()
        if _MESSAGE.search(line) or (
            heads_a_stack and (start is None or number - start > _MOST_MESSAGE_LINES)
        ):
            start = number
    return start or 0


def _shortened(line: str) -> str:
    data, half = line.encode(), _LONGEST_LINE_BYTES // 2
    if len(data) <= _LONGEST_LINE_BYTES:
        return line
    return f"{data[:half].decode(errors='ignore')} {CUT} {data[-half:].decode(errors='ignore')}"
