"""A hash of what a store holds, which tells whether anything in it has changed."""

import json
from hashlib import blake2b

from referee.store.run_history import GATE_REPORT
from referee.store.store import Store


def digest_without_run_history(store: Store) -> bytes:
    """It leaves out the rating history and the gate report, which are stored after the outputs."""
    digest = blake2b()
    facts = store.db.execute("SELECT name, json FROM facts WHERE name != ?", (GATE_REPORT,))
    # A fact that is read and saved again may have its keys in another order.
    digest.update(json.dumps({name: json.loads(text) for name, text in facts}, sort_keys=True).encode())
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('facts', 'runs') ORDER BY 1"
    for (table,) in store.db.execute(query).fetchall():
        digest.update(table.encode())
        for row in store.db.execute(f'SELECT * FROM "{table}" ORDER BY 1'):
            digest.update(ascii(row).encode())
    return digest.digest()
