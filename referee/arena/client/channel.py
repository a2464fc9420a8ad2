"""The client's gRPC channel to an arena: it chooses the certificate to trust, and explains gRPC errors."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import grpc

from referee.arena.tls import OWN_NAME, pin_of, read_authority
from referee.inputs.address import Address
from referee.inputs.errors import InputError, MachineError, located

_TIMEOUT_S = 20
_OPTIONS = [
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.enable_http_proxy", 0),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_USERS_FAULT = (
    grpc.StatusCode.UNAUTHENTICATED,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
    grpc.StatusCode.NOT_FOUND,
    grpc.StatusCode.INVALID_ARGUMENT,
)


@dataclass(frozen=True)
class ArenaClient:
    """The address of an arena and an entrant's credentials, from which channels are opened."""

    address: Address
    token: str = ""
    ca: Path | None = None
    insecure: bool = False

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        if not (self.token.isascii() and self.token.isprintable()):
            raise InputError("--token: holds characters that no token has; copy it again")
        return (("authorization", f"Bearer {self.token}"),)

    @contextmanager
    def channel(self) -> Iterator[grpc.Channel]:
        """A blocking channel.

        A grpc.aio channel would lose the reason for a refusal that arrives while the client is still writing.
        """
        with self._explaining_errors(), self._open(grpc, self._certificate()) as channel:
            yield channel

    @asynccontextmanager
    async def aio_channel(self) -> AsyncIterator[grpc.aio.Channel]:
        with self._explaining_errors():
            async with self._open(grpc.aio, await asyncio.to_thread(self._certificate)) as channel:
                yield channel

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            if error.code() in _USERS_FAULT:
                raise InputError(f"the arena refuses: {error.details()}") from None
            if "CERTIFICATE_VERIFY_FAILED" in str(error.details()).upper().replace(" ", "_"):
                raise InputError(
                    f"{self.address} has a certificate that nothing vouches for: give the --token of your "
                    "invitation to this arena, or --ca"
                ) from None
            if "Hostname Verification" in str(error.details()):
                raise InputError(
                    f"the arena's certificate is not made out to {self.address.host}; use the name on it"
                ) from None
            if "Expected SETTINGS frame" in str(error.details()):
                raise InputError(
                    f"{self.address} speaks no gRPC; the site's port is usually one higher"
                ) from None
            raise MachineError(f"the arena at {self.address} failed: {error.details()}") from None

    def _open(self, api: ModuleType, certificate: bytes | None) -> Any:
        target = str(self.address)
        if certificate is None:
            if not (self.address.is_loopback or self.insecure):
                raise InputError(
                    f"{target} has no TLS, so anyone on the way could read the token; --insecure allows it"
                )
            return api.insecure_channel(target, _OPTIONS)
        if pin_of(certificate) == self.token.partition(".")[2]:
            pinned = grpc.ssl_channel_credentials(ssl.DER_cert_to_PEM_cert(certificate).encode())
            return api.secure_channel(
                target, pinned, [*_OPTIONS, ("grpc.ssl_target_name_override", OWN_NAME)]
            )
        with located(f"--ca: {self.ca}: "):
            roots = read_authority(self.ca) if self.ca else None
        return api.secure_channel(target, grpc.ssl_channel_credentials(roots), _OPTIONS)

    def _certificate(self) -> bytes | None:
        """The server's certificate, unverified, or None if it has no TLS.

        No data is sent on this connection.
        """
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        context.set_alpn_protocols(["h2"])
        try:
            plain = socket.create_connection(self.address, _TIMEOUT_S)
        except OSError as error:
            raise MachineError(
                f"cannot reach an arena at {self.address}: {error.strerror or error}"
            ) from None
        try:
            with plain, context.wrap_socket(plain, server_hostname=self.address.host) as secure:
                return secure.getpeercert(binary_form=True)
        except OSError:
            return None
