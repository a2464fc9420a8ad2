"""The journal, which holds what has been paid for until its match is stored."""

from typing import Any


class Journal:
    """JSON values, each under a match's key and a name.

    This base class keeps them in memory, for a match that has no results folder.
    """

    def __init__(self) -> None:
        self._entries: dict[tuple[bytes, str], Any] = {}

    def read(self, key: bytes, entry: str) -> Any:
        """None if there is no such entry."""
        return self._entries.get((key, entry))

    def write(self, key: bytes, entry: str, value: Any) -> None:
        self._entries[key, entry] = value

    def read_accounts(self) -> Any:
        """What the models have spent, which belongs to no match."""
        return self.read(b"", "accounts")

    def write_accounts(self, value: Any) -> None:
        self.write(b"", "accounts", value)
