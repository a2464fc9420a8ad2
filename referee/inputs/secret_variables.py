"""The environment variables that hold keys. No process that the referee starts inherits them."""

import os

LEAST_SECRET_LENGTH = 8
"""Local servers take keys such as "x" or "none". Those are no secret, and turn up in any text by chance."""

_withheld: set[str] = set()


def withhold(name: str) -> None:
    _withheld.add(name.upper())  # Windows ignores letter case


def inherited_environment() -> dict[str, str]:
    """This process's environment, without those variables and without any copy of their values."""
    values = [value.strip() for name, value in os.environ.items() if name.upper() in _withheld]
    secrets = [value for value in values if len(value) >= LEAST_SECRET_LENGTH]
    return {
        name: value
        for name, value in os.environ.items()
        if name.upper() not in _withheld and not any(secret in value for secret in secrets)
    }
