"""Checks a results folder: every match by the rules, then the published files by the matches."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from referee.match.replay import MismatchError, verify
from referee.report.results import results_document
from referee.tournament.store import Store


def audit(store: Store) -> int:
    """Returns the number of matches. Raises `MismatchError` at the first thing that does not hold."""
    verified = 0
    for record in store.records():
        try:
            verify(record)
        except MismatchError as mismatch:
            raise MismatchError(f"match {record.result.id}: {mismatch}") from None
        verified += 1
    if (path := store.folder / "matches.jsonl").exists():
        for number, (published, result) in enumerate(zip_longest(_json_lines(path), store.results()), 1):
            if result is None or published != result.to_json():
                raise MismatchError(f"line {number} of {path.name} is not the stored match")
    if (path := store.folder / "results.json").exists():
        published = _parse(path.read_bytes(), path)
        for key, value in results_document(store).items():
            if not isinstance(published, dict) or published.get(key) != value:
                raise MismatchError(f"{path.name}: {key} is not what the stored matches give")
    return verified


def _json_lines(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        yield from (_parse(line, path) for line in file if line.strip())


def _parse(data: bytes, path: Path) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise MismatchError(f"{path.name} is not valid JSON") from None
