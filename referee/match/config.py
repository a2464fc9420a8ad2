"""The settings that a match is played under, and how they are stored."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Self

from referee.game.contract import Json, Rules, State
from referee.game.registry import stored_rules
from referee.inputs.errors import MachineError, located
from referee.match.adjudication import Adjudication
from referee.match.clock import TIME_CONTROL_ENCODING, TimeControl
from referee.match.limits import LIMITS_ENCODING, Limits
from referee.match.start import Start

_KNOWN_KEYS = (
    *("game", "rules_version", "seats", "options", "clock", "tolerated_faults", "limits", "start"),
    "adjudication",
)


@dataclass(frozen=True, eq=False)
class MatchConfig:
    """The rules, the time control and the limits, which all the matches of a tournament share."""

    rules: Rules
    clock: TimeControl = field(default_factory=TimeControl)
    tolerated_faults: int = 0
    limits: Limits = field(default_factory=Limits)
    unknown_settings: Json = field(default_factory=dict)
    """What was stored and is not used here, but is part of the match's id: the settings of a later release,
    and the version of the game's engine."""
    start: Start | None = None
    """The position that the match begins at, if it is not the beginning of the game."""
    adjudication: Adjudication | None = None

    def __post_init__(self) -> None:
        if self.adjudication:
            self.adjudication.check(self.rules)

    @property
    def cores_of_a_table(self) -> int:
        """How many cores the bots of one match can keep busy. Bots with no limit are counted as one."""
        bots_at_once = 1 if self.limits.pause_outside_turn else self.rules.seats
        return self.limits.cores * bots_at_once or 1

    @property
    def opening(self) -> str:
        """The name of the position that the match begins at, if it has one."""
        return self.start.name if self.start else ""

    def new_state(self) -> State:
        return self.start.state(self.rules) if self.start else self.rules.start()

    def to_json(self) -> Json:
        unknown, named = self.unknown_settings, {"name": self.opening} if self.opening else {}
        return {
            **({"engine": self.rules.engine} if self.rules.engine else {}),
            **unknown,
            "game": self.rules.name,
            "rules_version": self.rules.version,
            "seats": self.rules.seats,
            "options": self.rules.stored_options,
            "clock": TIME_CONTROL_ENCODING.encode(self.clock) | unknown.get("clock", {}),
            "tolerated_faults": self.tolerated_faults,
            "limits": LIMITS_ENCODING.encode(self.limits) | unknown.get("limits", {}),
            **({"start": self.start.to_json() | named} if self.start else {}),
            **({"adjudication": self.adjudication.to_json()} if self.adjudication else {}),
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """Raises `InputError` if this referee does not have the rules that `data` names."""
        rules = stored_rules(data["game"], data["rules_version"], data["options"], data["seats"])
        unknown = {name: value for name, value in data.items() if name not in _KNOWN_KEYS}
        unknown["clock"] = TIME_CONTROL_ENCODING.unknown_keys(data["clock"])
        unknown["limits"] = LIMITS_ENCODING.unknown_keys(data["limits"])
        if start := Start.from_json(data["start"]) if "start" in data else None:
            with located("start: "):
                start.check(rules)
        return cls(
            rules,
            TIME_CONTROL_ENCODING.decode(data["clock"]),
            int(data["tolerated_faults"]),
            LIMITS_ENCODING.decode(data["limits"]),
            unknown,
            start,
            Adjudication.from_json(data["adjudication"]) if "adjudication" in data else None,
        )

    def __reduce__(self) -> tuple[Callable[[Json], "MatchConfig"], tuple[Json]]:
        """Pickle the config as JSON, so that a worker can be sent rules that cannot be pickled."""
        return _rebuilt_in_worker, (self.to_json(),)

    @cached_property
    def digest(self) -> bytes:
        """A hash of all the settings. An opening's name is none of them."""
        settings = self.to_json() | ({"start": self.start.to_json()} if self.start else {})
        return blake2b(json.dumps(settings, sort_keys=True).encode(), digest_size=32).digest()


def _rebuilt_in_worker(data: Json) -> MatchConfig:
    config = MatchConfig.from_json(data)
    if config.rules.engine != data.get("engine", ""):
        raise MachineError(f"a worker has {config.rules.engine}, and the run has {data.get('engine')}")
    return config
