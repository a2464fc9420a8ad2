"""What a results folder knows of its tournament, apart from the matches, and how that is stored."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from referee.game.contract import Json
from referee.game.payoffs import RankBy
from referee.inputs.errors import InputError, located
from referee.inputs.values import quote
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.encoding import JsonEncoding, Key
from referee.match.scheduled import BotId
from referee.store.marking import Marking
from referee.store.store import Store
from referee.translations.catalogue import LANGUAGES
from referee.translations.message import decode_message, encode_message

LADDER = "ladder"
"""The format of an arena. No tournament file can ask for it, since it has no end."""

SELF_PLAY = "self-play"
"""The `partners` of a comparison in a cooperative game, in which the two bots never meet."""

INTERVAL_METHOD = 2
"""It must rise whenever the same matches would give other ratings or intervals."""


class FolderKind(StrEnum):
    """What a results folder holds. The values are stored, and are also shown in messages."""

    TOURNAMENT = "a tournament"
    COMPARISON = "a comparison"
    ARENA = "an arena"
    TUNING = "a tuning run"


class ExcludedBot(NamedTuple):
    """A bot that was found but is not entered."""

    bot: str
    cause: str


class SiteOptions(NamedTuple):
    """The settings for what the site shows: the bots' logs, how many replays, and how much analysis."""

    logs: bool = True
    replays: int = 200
    analysis_s: int = 0


@dataclass(frozen=True)
class ScheduleOptions:
    """The keys of the tournament file that shape the schedule."""

    format: str
    deals: int
    partners: str = "self"
    seatings: str = "rotations"
    tables: int | None = None
    rounds: int | None = None
    challengers: Sequence[str] = ()
    interval_width: float | None = None
    max_deals: int | None = None
    decided_by: RankBy = "wins"
    """What the format goes by, if it reads the results to decide who meets whom or when to stop."""

    @property
    def all_meet_alike(self) -> bool:
        """Whether every bot meets every other equally often."""
        return self.format == "round-robin" and self.tables is None

    @property
    def reads_results(self) -> bool:
        return self.format in ("swiss", "knockout") or self.interval_width is not None


SeatedDeal = tuple[tuple[str, ...], int]
"""One match of a schedule: the names of its bots by seat, and its deal."""


@dataclass(frozen=True)
class Seed:
    """The text that all the dice of a tournament are made from, and who may have seen them."""

    value: str
    drawn: bool
    """True if the referee drew it at random, and False if the tournament file gives it."""
    entered_while_secret: tuple[BotId, ...] = ()
    """The bots that were entered before any of its deals was published."""
    published: bool = False
    earlier: Mapping[SeatedDeal, str] = field(default_factory=dict)
    """In a league, where each run draws its own seed: the seed of each match that an earlier run played."""

    def of_match(self, deal: int, bots: Sequence[BotId]) -> bytes:
        names = tuple(bot.name for bot in bots)
        return dice.deal_seed(self.earlier.get((names, deal), self.value), deal)

    @property
    def hash(self) -> str:
        return sha256(self.value.encode()).hexdigest()

    def could_be_known_to(self, bot: BotId) -> bool:
        return self.drawn and all(bot.hash != earlier.hash for earlier in self.entered_while_secret)


@dataclass(frozen=True)
class TournamentState:
    """A tournament's settings, its bots and how far it has got."""

    name: str
    config: MatchConfig
    schedule: ScheduleOptions
    bots: tuple[BotId, ...]
    seed: Seed
    excluded: tuple[ExcludedBot, ...] = ()
    language: str = "en"
    site: SiteOptions = field(default_factory=SiteOptions)
    placings: dict[str, float] = field(default_factory=dict)
    """The points that a Swiss or a knockout has awarded, by bot."""
    complete: bool = False
    kind: FolderKind = FolderKind.TOURNAMENT
    luck_adjusted: bool = False
    starts: tuple[MatchConfig, ...] = ()
    """If the matches begin at given positions: the config for each, which the deals take in turn."""
    rank_by: RankBy | None = None
    """None leaves it to the game."""
    interval_method: int = INTERVAL_METHOD
    """The method of the release that last ran the tournament."""
    marking: Marking | None = None
    drawn_as: Mapping[str, str] = field(default_factory=dict)
    """For each bot that has been renamed since: the name that decided its seats and its tie-breaks."""

    @property
    def marked_bots(self) -> list[str]:
        """The names of the bots that get a mark."""
        if self.marking is None:
            return []
        return [bot.name for bot in self.bots if bot.name not in self.marking.organiser_bots]

    @property
    def ranks_by_payoff(self) -> bool:
        return (self.rank_by or self.config.rules.rank_by) == "payoff"

    def save(self, store: Store) -> None:
        store.set_metadata(_STATE, _encode_state(self))
        if self.seed.drawn:  # kept apart too, so that it outlasts a run with a written seed
            store.set_metadata(_DRAWN_SEED, _encode_seed(self.seed))

    @staticmethod
    def find(store: Store) -> "TournamentState | None":
        """None if no tournament has been started in this folder."""
        data = store.metadata(_STATE)
        with located(f"{store.folder}: "):
            return None if data is None else _decode_state(data)

    @staticmethod
    def load(store: Store) -> "TournamentState":
        if (state := TournamentState.find(store)) is None:
            raise InputError(f"{store.folder}: no tournament has been started here")
        return state


def drawn_seed(store: Store) -> Seed | None:
    """The last seed that was drawn for this folder."""
    data = store.metadata(_DRAWN_SEED)
    return None if data is None else _decode_seed(data)


# The rest of this file is the stored format. No name in quotes may change.
_STATE, _DRAWN_SEED = "contest", "drawn_seed"

SCHEDULE_ENCODING = JsonEncoding(
    ScheduleOptions,
    Key("format", "format", str),
    Key("deals", "deals", int),
    Key("partners", "partners", str),
    Key("seatings", "seatings", str),
    Key("tables", "tables", int | None),
    Key("rounds", "rounds", int | None),
    Key("challengers", "challengers", list),
    Key("interval_width", "interval_width", int | float | None),
    Key("max_deals", "max_deals", int | None),
    Key("decided_by", "decided_by", str, omitted_value="wins"),
)


def _encode_state(state: TournamentState) -> Json:
    return {
        "name": state.name,
        "terms": state.config.to_json(),
        "plan": SCHEDULE_ENCODING.encode(state.schedule),
        "bots": [bot.to_json() for bot in state.bots],
        "seed": _encode_seed(state.seed),
        "absent": [[bot, cause, encode_message(cause)] for bot, cause in state.excluded],
        "language": state.language,
        "site": [state.site.logs, state.site.replays],
        "placings": state.placings,
        "complete": state.complete,
        "kind": state.kind.value,
        **({"luck_adjusted": True} if state.luck_adjusted else {}),
        **({"analysis_s": state.site.analysis_s} if state.site.analysis_s else {}),
        **({"starts": [config.to_json() for config in state.starts]} if state.starts else {}),
        **({"rank_by": state.rank_by} if state.rank_by else {}),
        **({"interval_method": state.interval_method} if state.interval_method > 1 else {}),
        **({"marking": state.marking.to_json()} if state.marking else {}),
        **({"drawn_as": state.drawn_as} if state.drawn_as else {}),
    }


def _decode_state(data: Json) -> TournamentState:
    logs, replays, *_ = data["site"]
    if data["language"] not in LANGUAGES:
        raise ValueError(f"the language {quote(data['language'])} is unknown")
    return TournamentState(
        name=str(data["name"]),
        config=MatchConfig.from_json(data["terms"]),
        schedule=SCHEDULE_ENCODING.decode(data["plan"]),
        bots=tuple(map(BotId.from_json, data["bots"])),
        seed=_decode_seed(data["seed"]),
        excluded=tuple(_decode_excluded(*stored) for stored in data["absent"]),
        language=data["language"],
        site=SiteOptions(bool(logs), int(replays), int(data.get("analysis_s", 0))),
        placings={bot: float(points) for bot, points in data["placings"].items()},
        complete=bool(data["complete"]),
        kind=FolderKind(data["kind"]),
        luck_adjusted=bool(data.get("luck_adjusted")),
        starts=_decode_starts(json.dumps(data.get("starts", []))),
        rank_by=data.get("rank_by"),
        interval_method=int(data.get("interval_method", 1)),
        marking=Marking.from_json(data["marking"]) if "marking" in data else None,
        drawn_as=data.get("drawn_as", {}),
    )


@lru_cache(maxsize=1)
def _decode_starts(text: str) -> tuple[MatchConfig, ...]:
    """Each is checked by playing its steps, and a run reads its state many times."""
    return tuple(map(MatchConfig.from_json, json.loads(text)))


def _decode_excluded(bot: str, cause: str, message: Json | None = None, *_: object) -> ExcludedBot:
    return ExcludedBot(str(bot), decode_message(str(cause), message))


def _encode_seed(seed: Seed) -> Json:
    return {
        "value": seed.value,
        "drawn": seed.drawn,
        "witnesses": [bot.to_json() for bot in seed.entered_while_secret],
        "published": seed.published,
        **({"earlier": _encode_earlier_seeds(seed.earlier)} if seed.earlier else {}),
    }


def _encode_earlier_seeds(earlier: Mapping[SeatedDeal, str]) -> list[object]:
    deals: dict[tuple[str, tuple[str, ...]], list[int]] = {}
    for (names, deal), value in earlier.items():
        deals.setdefault((value, names), []).append(deal)
    return [[value, list(names), own] for (value, names), own in deals.items()]


def _decode_seed(data: Json) -> Seed:
    if not isinstance(data["value"], str):
        raise ValueError("the seed is not text")
    return Seed(
        value=data["value"],
        drawn=bool(data["drawn"]),
        entered_while_secret=tuple(map(BotId.from_json, data["witnesses"])),
        published=bool(data["published"]),
        earlier={
            (tuple(names), int(deal)): str(value)
            for value, names, deals, *_ in data.get("earlier", ())
            for deal in deals
        },
    )
