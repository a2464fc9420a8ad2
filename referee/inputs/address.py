"""Network addresses, as people type them."""

import ipaddress
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.inputs.values import quote


class Address(NamedTuple):
    """A host and a port."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.strip().rpartition(":")
        if not (port.isascii() and port.isdigit() and int(port) < 1 << 16) or "/" in host:
            raise InputError(f"{quote(text)} is not an address; write HOST:PORT, as in 127.0.0.1:50051")
        return cls(host.strip("[]") or "127.0.0.1", int(port))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
