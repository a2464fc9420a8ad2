"""Checks a results folder: the store, then the published files by the store."""

import csv
import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from referee.inputs.text_files import decode
from referee.match.replay import MismatchError
from referee.report.exports.tables import STANDINGS_CSV, standings_csv
from referee.report.results import DICE, MATCHES, RESULTS, dice_document, tabulate
from referee.tournament.audit import audit_store
from referee.tournament.contest import Contest
from referee.tournament.store import Store


def audit(store: Store) -> int:
    """Returns the number of matches. Raises `MismatchError` at the first thing that does not hold."""
    verified, contest = audit_store(store), Contest.load(store)
    stale = (
        "" if contest.complete else " (the run was cut short: `referee report` brings the files up to date)"
    )
    if (path := store.folder / MATCHES).exists():
        for number, (published, result) in enumerate(zip_longest(_json_lines(path), store.results()), 1):
            if result is None or published != result.to_json():
                raise MismatchError(f"line {number} of {path.name} is not the stored match{stale}")
    results = tabulate(store)
    for name, document in (DICE, dice_document(contest)), (RESULTS, results.model_dump(mode="json")):
        if (path := store.folder / name).exists():
            published = _parse(path.read_bytes(), path)
            for key, value in document.items():
                if not isinstance(published, dict) or not _agrees(published.get(key), value):
                    raise MismatchError(f"{name}: {key} is not what the stored matches give{stale}")
    if (path := store.folder / STANDINGS_CSV).exists():
        due, found = (
            list(csv.DictReader(text.splitlines()))
            for text in (standings_csv(results), decode(path.read_bytes()))
        )
        if not _agrees(found, due):
            raise MismatchError(f"{path.name} is not what the stored matches give{stale}")
    return verified


def _agrees(published: Any, due: Any) -> bool:
    """A later referee may add fields, and that leaves an older file true."""
    if isinstance(published, list) and isinstance(due, list):
        return len(published) == len(due) and all(map(_agrees, published, due))
    if isinstance(published, dict) and isinstance(due, dict) and "rank" in due:
        return {"rank", "bot", "matches", "score"} <= published.keys() and published.items() <= due.items()
    return bool(published == due)


def _json_lines(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        yield from (_parse(line, path) for line in file if line.strip())


def _parse(data: bytes, path: Path) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise MismatchError(f"{path.name} is not valid JSON") from None
