"""Admits each gRPC stream by a token that works once, and ties it to the link that waits for it."""

import secrets

from referee.players.link import Link


class Doorway:
    def __init__(self) -> None:
        self._expected: dict[str, Link] = {}

    def expect(self, link: Link) -> str:
        token = secrets.token_hex(16)
        self._expected[token] = link
        return token

    def admit(self, token: str) -> Link | None:
        return self._expected.pop(token, None)
