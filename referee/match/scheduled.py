"""A match that is due to be played, and the key that identifies it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.thinking_limits import NO_LIMITS, THINKING_LIMITS_ENCODING, ThinkingLimits

ID_BYTES = 6


class BotId(NamedTuple):
    """One version of one bot."""

    name: str
    hash: str
    """The hash of the bot's files, or a built-in bot's version."""
    limits: ThinkingLimits = NO_LIMITS

    @property
    def built_in_name(self) -> str:
        """The built-in bot that it is or is a variant of, under any name. Empty for any other bot."""
        name, _, version = self.hash.partition("+")[0].rpartition("-")
        return name if version.isdecimal() else ""

    def to_json(self) -> list[Any]:
        if self.limits == NO_LIMITS:
            return [self.name, self.hash]
        return [self.name, self.hash, {"limits": THINKING_LIMITS_ENCODING.encode(self.limits)}]

    @classmethod
    def from_json(cls, data: list[Any]) -> "BotId":
        name, content_hash, *more = data
        if not (isinstance(name, str) and isinstance(content_hash, str)):
            raise ValueError("a bot's name and hash must be text")
        extras = more[0] if more and isinstance(more[0], dict) else {}
        return cls(name, content_hash, THINKING_LIMITS_ENCODING.decode(extras.get("limits", {})))


@dataclass(frozen=True)
class ScheduledMatch:
    """Everything that is decided before a match is played."""

    config: MatchConfig
    deal: int
    seed: bytes
    """The deal's own seed, which tells nothing about other deals."""
    bots: tuple[BotId, ...]
    """The bot in each seat."""

    def __post_init__(self) -> None:
        for bot in self.bots:
            if bot.limits.increment_ms and not bot.limits.time_control(self.config.clock).bank_ms:
                raise InputError(f"{bot.name}: increment_ms is added to a bank, so bank_ms must be set too")

    @cached_property
    def key(self) -> bytes:
        """A hash of the settings, the dice and the bots. A stored match with this key is not played again."""
        bots = json.dumps([bot.to_json() for bot in self.bots])
        return blake2b(self.config.digest + self.seed + bots.encode(), digest_size=16).digest()

    @property
    def id(self) -> str:
        return match_id(self.key)


def limits_of(bots: Sequence[BotId]) -> tuple[ThinkingLimits, ...]:
    """The limits of each bot, or nothing if none has any."""
    limits = tuple([bot.limits for bot in bots])
    return () if limits.count(NO_LIMITS) == len(limits) else limits


def match_id(key: bytes) -> str:
    """The short form of a key, which people read and type."""
    return key[:ID_BYTES].hex()
