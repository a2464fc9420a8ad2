"""Pairs each incoming gRPC stream with the connection that waits for it."""

import secrets
from typing import TYPE_CHECKING

from referee.runtime.transports.inbox import Inbox

if TYPE_CHECKING:
    from referee.runtime.transports.grpc_connection import GrpcConnection


class PendingConnections:
    """The connections whose bots have not connected yet, each under a token that works once."""

    def __init__(self) -> None:
        self._by_token: dict[str, GrpcConnection] = {}

    def expect(self, inbox: Inbox) -> tuple["GrpcConnection", str]:
        """A new connection, and the token that its bot must show."""
        # Imported here, so that a match between stdio bots does not wait for protobuf to load.
        from referee.runtime.transports.grpc_connection import GrpcConnection

        token = secrets.token_hex(16)
        self._by_token[token] = GrpcConnection(inbox)
        return self._by_token[token], token

    def claim(self, token: str) -> "GrpcConnection | None":
        return self._by_token.pop(token, None)
