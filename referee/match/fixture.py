"""All that is settled before a match is played, and the key that names it."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from referee.games import find_game
from referee.games.contract import Json, Rules
from referee.inputs.errors import InputError
from referee.match.clock import Clock
from referee.match.limits import Limits


class Identity(NamedTuple):
    name: str
    hash: str
    """Of the bot's content; a built-in's version."""


@dataclass(frozen=True, eq=False)
class Terms:
    """What every match of a tournament has in common."""

    rules: Rules
    clock: Clock = field(default_factory=Clock)
    tolerated_faults: int = 0
    limits: Limits = field(default_factory=Limits)

    def to_json(self) -> Json:
        return {
            "game": self.rules.name,
            "rules_version": self.rules.version,
            "seats": self.rules.seats,
            "options": self.rules.options,
            "clock": asdict(self.clock),
            "tolerated_faults": self.tolerated_faults,
            "limits": asdict(self.limits),
        }

    @classmethod
    def from_json(cls, data: Json) -> "Terms":
        game = find_game(data["game"])
        if data["rules_version"] != game.version:
            raise InputError(
                f"it was played under version {data['rules_version']} of the {game.label} rules, "
                f"and this referee has version {game.version}; upgrade it"
            )
        rules = game.configure(data["options"], data["seats"])
        return cls(rules, Clock(**data["clock"]), data["tolerated_faults"], Limits(**data["limits"]))

    @cached_property
    def digest(self) -> bytes:
        return blake2b(json.dumps(self.to_json(), sort_keys=True).encode(), digest_size=32).digest()


@dataclass(frozen=True)
class Fixture:
    terms: Terms
    deal: int
    seed: bytes
    """The deal's own seed, which tells nothing about other deals."""
    bots: tuple[Identity, ...]

    @cached_property
    def key(self) -> bytes:
        content = self.terms.digest + self.seed + json.dumps(self.bots).encode()
        return blake2b(content, digest_size=16).digest()

    @property
    def id(self) -> str:
        return self.key[:6].hex()
