"""The release of the referee that is installed."""

from functools import cache
from importlib import metadata

DISTRIBUTION = "epervier-arena"


@cache
def release_version() -> str:
    return metadata.version(DISTRIBUTION)
