"""The journal of a results folder, which outlasts any stop of the referee."""

import json
from typing import Any

from referee.match.usage import Prices
from referee.models.journal import Journal
from referee.models.ledger import read_accounts
from referee.store.store import Store


class StoredJournal(Journal):
    """Each entry is committed as it is written."""

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def read(self, key: bytes, entry: str) -> Any:
        row = self._db.execute(
            "SELECT json FROM journal WHERE key = ? AND entry = ?", (key, entry)
        ).fetchone()
        return row and json.loads(row[0])

    def write(self, key: bytes, entry: str, value: Any) -> None:
        self._db.execute("INSERT OR REPLACE INTO journal VALUES (?, ?, ?)", (key, entry, json.dumps(value)))

    def forget(self, key: bytes) -> None:
        """Call this in the transaction that stores the match."""
        self._db.execute("DELETE FROM journal WHERE key = ?", (key,))


def stored_prices(store: Store) -> dict[str, Prices]:
    """The latest prices of each model that has any, by its hash."""
    accounts = read_accounts(StoredJournal(store))
    return {model: account.prices for model, account in accounts.items() if account.prices}
