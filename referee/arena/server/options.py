"""Where an arena listens and how it is secured, from the flags of `referee serve`."""

from dataclasses import dataclass
from pathlib import Path

from referee.arena.tls import Certificate, own_certificate
from referee.inputs.address import Address
from referee.inputs.errors import InputError


@dataclass(frozen=True)
class ServerOptions:
    """The flags of `referee serve`. The constructor checks that they fit together."""

    listen: Address
    web: Address | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    self_signed: bool = False
    insecure: bool = False
    allow_unsandboxed_uploads: bool = False
    jobs: int | None = None

    def __post_init__(self) -> None:
        if bool(self.tls_cert) != bool(self.tls_key) or (self.tls_cert and self.self_signed):
            raise InputError("for TLS give both --tls-cert and --tls-key, or else --self-signed")
        if self.tls_cert and self.tls_key:
            Certificate(self.tls_cert, self.tls_key).check()
        for address in filter(None, (self.listen, self.web)):
            if not (address.is_loopback or self.tls_cert or self.self_signed or self.insecure):
                raise InputError(
                    f"{address} is beyond loopback, where tokens would travel unencrypted; "
                    "add --self-signed, or --tls-cert and --tls-key, or --insecure"
                )

    def certificate(self, folder: Path) -> Certificate | None:
        if self.tls_cert and self.tls_key:
            return Certificate(self.tls_cert, self.tls_key)
        return own_certificate(folder) if self.self_signed else None
