"""Short forms of bots' names, for the headings of narrow columns."""

from collections import Counter
from collections.abc import Sequence

from referee.inputs.text import printable

_LENGTH = 10


def short_names(bots: Sequence[str]) -> list[str] | None:
    """A different short form for each name, or None if neither their starts nor their ends tell them apart.

    Variants of one bot start alike, so they are shown by their ends, as in `…risk=1.25`.
    """
    names = [printable(bot) for bot in bots]
    starts = Counter(name[: _LENGTH - 1] for name in names)

    def shorten(name: str) -> str:
        if len(name) <= _LENGTH:
            return name
        start = name[: _LENGTH - 1]
        return f"{start}…" if starts[start] == 1 else f"…{name[1 - _LENGTH :]}"

    short = [shorten(name) for name in names]
    return short if len(set(short)) == len(short) else None
