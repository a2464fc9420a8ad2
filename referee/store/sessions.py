"""The browsers that are signed in to an arena."""

from datetime import UTC, datetime, timedelta

from referee.store.entrants import new_secret, token_hash
from referee.store.store import Store

_LIFETIME = timedelta(days=7)
_MOST_FOR_A_TOKEN = 20


class Sessions:
    """Each session is a secret that stands for a token. Only the hashes of both are stored."""

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def begin(self, token: str) -> str:
        """Returns the session's secret. The token's oldest sessions end."""
        secret, hashed = new_secret(), token_hash(token)
        row = (token_hash(secret), hashed, datetime.now(UTC).isoformat())
        self._db.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
        self._db.execute(
            "DELETE FROM sessions WHERE rowid IN "
            "(SELECT rowid FROM sessions WHERE token_hash = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (hashed, _MOST_FOR_A_TOKEN),
        )
        return secret

    def token_hash_of(self, secret: str) -> str | None:
        """The hash of the token that began the session. The caller checks that the token still works."""
        query = "SELECT token_hash FROM sessions WHERE hash = ? AND time > ?"
        row = self._db.execute(
            query, (token_hash(secret), (datetime.now(UTC) - _LIFETIME).isoformat())
        ).fetchone()
        return row and str(row[0])

    def end(self, secret: str) -> None:
        self._db.execute("DELETE FROM sessions WHERE hash = ?", (token_hash(secret),))
