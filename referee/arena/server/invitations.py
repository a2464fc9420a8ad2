"""`referee invite`: giving entrants their tokens, and taking them away."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.arena.tls import own_certificate
from referee.store.entrants import Entrants
from referee.store.opening import open_store


class Invitations(NamedTuple):
    """The outcome of inviting some people."""

    tokens: dict[str, str]
    """The new tokens, by name."""
    already_invited: list[str]
    """The names that were invited before. They keep their old tokens."""


def invite_entrants(folder: Path, names: Sequence[str], renew: bool) -> Invitations:
    """A token is the entrant's secret, a dot, and the pin of the arena's own certificate."""
    with open_store(folder, create=True) as store, store.transaction():
        entrants, pin = Entrants(store), own_certificate(folder).pin
        known = [name for name in names if entrants.is_invited(name) and not renew]
        return Invitations(
            {name: f"{entrants.invite(name)}.{pin}" for name in names if name not in known}, known
        )


def revoke_entrants(folder: Path, names: Sequence[str]) -> None:
    with open_store(folder) as store, store.transaction():
        for name in names:
            Entrants(store).revoke(name)
