"""The hashes of the tokens that an arena has issued."""

from referee.store.store import Store


def entrant_hashes(store: Store) -> dict[str, str | None]:
    """By the entrant's name. A revoked entrant has None."""
    return dict(store.db.execute("SELECT name, token_hash FROM entrants"))


def organiser_hash(store: Store) -> str | None:
    hashed = store.metadata("organiser")
    return None if hashed is None else str(hashed)
