"""`matches.jsonl`. Helpers import this, so it loads nothing of the standings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from referee.match.record import Result
from referee.report.files import replacing

MATCHES = "matches.jsonl"


def match_line(result: Result) -> bytes:
    return orjson.dumps(result.to_json(), option=orjson.OPT_APPEND_NEWLINE)


@contextmanager
def writing_matches(folder: Path) -> Iterator[Callable[[Result], object]]:
    """Yields a function that adds one match's line."""
    with replacing(folder / MATCHES) as draft, draft.open("wb") as file:
        yield lambda result: file.write(match_line(result))
