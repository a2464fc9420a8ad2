"""What a results folder knows of its tournament, apart from the matches."""

from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from typing import NamedTuple

from referee.games.contract import Json
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.fixture import Identity, Terms
from referee.tournament.formats import FORMATS, Format, Plan
from referee.tournament.schedule import Dealer
from referee.tournament.store import Store

LADDER = "ladder"
"""An arena's format, which no file can ask for: it has no end."""


class Absentee(NamedTuple):
    bot: str
    cause: str


class SiteSettings(NamedTuple):
    logs: bool = True
    replays: int = 200


@dataclass(frozen=True)
class Seed:
    value: str
    drawn: bool
    """Otherwise it was written in the file, for all to know."""
    witnesses: tuple[Identity, ...] = ()
    """The bots that were entered before any of its deals was published."""
    published: bool = False

    @property
    def hash(self) -> str:
        return sha256(self.value.encode()).hexdigest()

    def could_be_known_to(self, bot: Identity) -> bool:
        return self.drawn and all(bot.hash != witness.hash for witness in self.witnesses)


@dataclass(frozen=True)
class Contest:
    name: str
    terms: Terms
    plan: Plan
    bots: tuple[Identity, ...]
    seed: Seed
    absent: tuple[Absentee, ...] = ()
    language: str = "en"
    site: SiteSettings = field(default_factory=SiteSettings)
    placings: dict[str, float] = field(default_factory=dict)
    complete: bool = False
    kind: str = "a tournament"
    """Or "a comparison", or "an arena". A folder holds one kind."""

    @property
    def dealer(self) -> Dealer:
        return Dealer(self.terms, self.seed.value, self.plan.partners == "mixed", self.plan.seatings == "all")

    @property
    def ranks_by_rating(self) -> bool:
        """Scores compare only where all have had the same opponents."""
        return self.plan.format != "round-robin" or self.plan.tables is not None

    def format(self) -> Format:
        return FORMATS[self.plan.format](self.plan, self.dealer, self.bots)

    def check_folder(self, store: Store) -> None:
        if (earlier := store.fact("contest")) and earlier["kind"] != self.kind:
            raise InputError(
                f"{store.folder}: holds {earlier['kind']}, which this would replace; give another --out"
            )

    def save(self, store: Store) -> None:
        fields = vars(self) | {
            "terms": self.terms.to_json(),
            "plan": asdict(self.plan),
            "seed": vars(self.seed),
        }
        store.set_fact("contest", fields)
        if self.seed.drawn:  # kept apart, to outlast a run with a written seed
            store.set_fact("drawn_seed", vars(self.seed))

    @classmethod
    def load(cls, store: Store) -> "Contest":
        if (data := store.fact("contest")) is None:
            raise InputError(f"{store.folder}: no tournament has been started here")
        parts = {
            "terms": Terms.from_json(data["terms"]),
            "plan": Plan(**data["plan"]),
            "bots": tuple(Identity(*bot) for bot in data["bots"]),
            "site": SiteSettings(*data["site"]),
            "seed": _seed(data["seed"]),
            "absent": tuple(Absentee(*absentee) for absentee in data["absent"]),
        }
        return cls(**data | parts)


def settle_seed(store: Store, written: str | None, bots: tuple[Identity, ...], fresh: bool) -> Seed:
    if written is not None:
        return Seed(written, drawn=False)
    kept = None if fresh else store.fact("drawn_seed")
    seed = _seed(kept) if kept else Seed(dice.draw_seed(), drawn=True)
    return seed if seed.published else replace(seed, witnesses=bots)


def _seed(data: Json) -> Seed:
    return replace(Seed(**data), witnesses=tuple(Identity(*bot) for bot in data["witnesses"]))
