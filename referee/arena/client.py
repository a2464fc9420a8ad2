"""An entrant's end: a channel that trusts the right certificate, and errors in the command's terms."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc

from referee.arena.tls import OWN_NAME, Address, pin_of
from referee.inputs.errors import InputError, MachineError, located
from referee.inputs.text_files import read_text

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
class Line:
    address: Address
    token: str = ""
    ca: Path | None = None
    insecure: bool = False

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        if not (self.token.isascii() and self.token.isprintable()):
            raise InputError("--token: holds characters that no token has; copy it again")
        return (("authorization", f"Bearer {self.token}"),)

    @asynccontextmanager
    async def channel(self) -> AsyncIterator[grpc.aio.Channel]:
        try:
            async with self._channel(await asyncio.to_thread(self._certificate)) as channel:
                yield channel
        except grpc.aio.AioRpcError as error:
            if error.code() in _USERS_FAULT:
                raise InputError(f"the arena refuses: {error.details()}") from None
            if "CERTIFICATE_VERIFY_FAILED" in str(error.details()).upper().replace(" ", "_"):
                raise InputError(
                    f"{self.address} has a certificate that nothing vouches for: give the --token of your "
                    "invitation to this arena, or --ca"
                ) from None
            if "Expected SETTINGS frame" in str(error.details()):
                raise InputError(
                    f"{self.address} speaks no gRPC; the site's port is usually one higher"
                ) from None
            raise MachineError(f"the arena at {self.address} failed: {error.details()}") from None

    def _channel(self, certificate: bytes | None) -> grpc.aio.Channel:
        target = str(self.address)
        if certificate is None:
            if not (self.address.is_loopback or self.insecure):
                raise InputError(
                    f"{target} has no TLS, so anyone on the way could read the token; --insecure allows it"
                )
            return grpc.aio.insecure_channel(target, _OPTIONS)
        if pin_of(certificate) == self.token.partition(".")[2]:
            pinned = grpc.ssl_channel_credentials(ssl.DER_cert_to_PEM_cert(certificate).encode())
            return grpc.aio.secure_channel(
                target, pinned, [*_OPTIONS, ("grpc.ssl_target_name_override", OWN_NAME)]
            )
        with located(f"--ca: {self.ca}: "):
            roots = read_text(self.ca).encode() if self.ca else None
        return grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(roots), _OPTIONS)

    def _certificate(self) -> bytes | None:
        """What the server shows, unverified; None if it speaks no TLS. Nothing is sent on this connection."""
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
