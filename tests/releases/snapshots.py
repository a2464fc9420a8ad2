"""What a results folder held at one moment, to compare with what it holds later."""

import copy
import sqlite3
from contextlib import closing
from pathlib import Path


class StoredRows:
    """The rows of a table in `arena.db`, as they were when this object was made.

    Each row comes with its rowid. A match that is played again is stored under a new rowid, so it shows
    even if every move is the same. Columns that a later version adds are left out.
    """

    def __init__(self, folder, table="matches"):
        self._database = Path(folder, "arena.db")
        columns = [name for (name,) in self._read(f"SELECT name FROM pragma_table_info('{table}')")]
        self._query = f"SELECT rowid, {', '.join(columns)} FROM {table}"
        self.rows = self._read(self._query)
        assert self.rows, f"{self._database} has no {table}"

    def lost(self):
        """How many of the rows have since been changed, replaced or deleted."""
        return len(set(self.rows) - set(self._read(self._query)))

    def added(self):
        return len(set(self._read(self._query)) - set(self.rows))

    def assert_unchanged(self):
        assert (self.lost(), self.added()) == (0, 0)

    def _read(self, query):
        with closing(sqlite3.connect(f"file:{self._database}?mode=ro", uri=True)) as db:
            return db.execute(query).fetchall()


def counts_of(results):
    """A `results.json` without what a later release may work out otherwise from the same matches."""
    results = copy.deepcopy(results)
    results.pop("referee_version", None)
    for row in results["standings"]:
        for key in "rating", "interval", "separated_from_next", "roles":
            del row[key]
    for timing in results["timings"].values():
        del timing["mean_ms"]
    return results


def without_new_keys(new, old):
    """A later version may add keys to its JSON. This drops them, so that the rest can be compared."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_new_keys(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_new_keys, new, old))
    return new
