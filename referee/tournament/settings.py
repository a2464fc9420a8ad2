"""The keys of the tournament file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from referee.build.manifest import Name
from referee.build.sources import BotEntry
from referee.game.payoffs import RankBy
from referee.inputs.config_files import ConfigModel, among
from referee.inputs.errors import InputError
from referee.inputs.times import read_time
from referee.inputs.values import quote, suggest
from referee.match.scheduled import BotId
from referee.store.marking import Marking, MarkScheme
from referee.store.tournament_state import ScheduleOptions, SiteOptions
from referee.tournament.duels import FIRST_STAGE_DEALS
from referee.tournament.formats import FORMATS
from referee.tournament.match_settings import MatchSettings
from referee.translations.catalogue import LANGUAGES

MOST_DEALS = 1_000_000
MOST_TABLES = 20_000
_KEYS_OF_FORMATS = {
    "tables": ("round-robin", "gauntlet"),
    "interval_width": ("round-robin", "gauntlet"),
    "challengers": ("gauntlet",),
    "rounds": ("swiss",),
}


def _seed(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | str) or value == "":
        raise InputError(f"must be a whole number or text, not {quote(value)}")
    return str(value)


class SiteSettings(ConfigModel):
    """What the site holds."""

    logs: bool = SiteOptions().logs
    """Whether it shows what bots and their builds wrote. In a league, the default is false."""
    replays: Annotated[int, Field(ge=0, le=10_000)] = SiteOptions().replays
    """How many matches get a replay. They stop at 60 MB."""
    analysis_s: Annotated[int, Field(ge=0, le=3600)] = 4
    """About how many seconds of CPU time go to analysing a sample of the matches. 0 turns that off."""


class GateSettings(ConfigModel):
    """What makes a run exit with 1."""

    faults: bool = False
    """A bot's fault."""
    builds: bool = False
    """A bot that is not entered."""
    min_rank: dict[Name, Annotated[int, Field(ge=1)]] = Field(default_factory=dict)
    """For a bot's name, the lowest place that it may take."""
    baseline: str | None = None
    """An earlier results.json, which no bot may be significantly worse than."""


class ArenaSettings(ConfigModel):
    """What `referee serve` allows its entrants."""

    deadline: (
        Annotated[datetime, BeforeValidator(lambda value: read_time(value), json_schema_input_type=str)]
        | None
    ) = None
    """When submissions close, with its time zone, such as "2027-03-01 23:59 Europe/Paris"."""
    final_at_deadline: bool = False
    """Whether the final starts by itself, once the deadline and every extension have passed."""
    bots_in_final: Annotated[int, Field(ge=1)] = 1
    """How many of an entrant's bots play in a final: the one that it chose, then its latest."""
    upload_mb: Annotated[int, Field(ge=1, le=1024)] = 20
    """The size of a submission's zip."""
    unpacked_mb: Annotated[int, Field(ge=1, le=1024)] = 100
    """The size of its files."""
    upload_s: Annotated[int, Field(ge=1, le=86_400)] = 300
    """The seconds that an upload may take."""
    submissions_per_hour: Annotated[int, Field(ge=1)] = 20
    """For each entrant."""
    bots_per_entrant: Annotated[int, Field(ge=1)] = 3
    """How many bots of different names an entrant may have."""
    fetch_dependencies: bool = False
    """Whether a submission's dependencies are fetched, which needs the network."""
    remote_seats: bool = True
    """Whether entrants may connect bots that run on their own machines."""
    latency_ms: Annotated[int, Field(ge=0, le=5000)] = 200
    """Taken off the time of each answer of a remote bot."""

    @model_validator(mode="after")
    def _has_a_deadline_if_needed(self) -> Self:
        if self.final_at_deadline and self.deadline is None:
            raise InputError("final_at_deadline needs a deadline")
        return self


Points = Annotated[float, Field(ge=0, le=1000, allow_inf_nan=False)]


class MarkSettings(ConfigModel):
    """The points that each student's mark is the sum of."""

    entered: Points = 0
    """For a bot that is entered."""
    beats: dict[Name, Points] = Field(default_factory=dict)
    """For an opponent's name, the points for beating it."""
    rank: Points = 0
    """For the first student. They fall evenly to nothing for the last."""
    max_deals: Annotated[int, Field(ge=FIRST_STAGE_DEALS, le=MOST_DEALS)] = 320
    """How many deals a bot plays against one of those opponents, if the result stays too close to call."""

    def marking(self, organiser_bots: Iterable[BotId], owners: Mapping[str, int]) -> Marking:
        names = tuple(bot.name for bot in organiser_bots)
        for name in self.beats:
            if name not in names:
                raise InputError(
                    f"marks: beats: no bot named {quote(name)} is entered; {suggest(name, names)}"
                )
        return Marking(MarkScheme(self.entered, self.beats, self.rank, self.max_deals), names, owners)


class TournamentSettings(MatchSettings):
    """A tournament. Paths are relative to this file."""

    version: Literal[1] = 1
    """The version of this file's format."""
    name: Annotated[str, Field(max_length=200)] | None = None
    """The default is the file's name."""
    bots: list[BotEntry] = Field(default_factory=list)
    """Built-in names, folders, zips, patterns and variants."""
    format: Annotated[str, among(*FORMATS), Field(json_schema_extra={"enum": [*FORMATS]})] = "round-robin"
    """Who meets whom."""
    rank_by: Annotated[RankBy, among("wins", "payoff")] | None = None
    """Whether bots are ranked by their wins or by their mean payoff. The default is the game's."""
    partners: Annotated[Literal["self", "mixed"], among("self", "mixed")] = "self"
    """Where a game has teams: whether a bot partners a copy of itself, or the other bots."""
    deals: Annotated[int, Field(ge=1, le=MOST_DEALS)] = 10
    """Sets of dice. Each table plays each deal in every seat rotation."""
    openings: Annotated[str, Field(min_length=1)] | None = None
    """A book or a file of positions. Each deal starts from one of them, in an order drawn from the seed."""
    opening_plies: Annotated[int, Field(ge=1)] | None = None
    """Cuts each of a book's openings after this many moves."""
    seed: Annotated[str, BeforeValidator(_seed, json_schema_input_type=int | str)] | None = None
    """Fixes the dice, for all to know. Without it a secret seed is drawn and kept with the results."""
    seatings: Annotated[Literal["rotations", "all"], among("rotations", "all")] = "rotations"
    """Whether a deal is played in every rotation of one order around the table, or in every order."""
    tables: Annotated[int, Field(ge=1, le=MOST_TABLES)] | None = None
    """Round robin and gauntlet: at most this many tables, chosen so that pairs meet evenly."""
    challengers: list[Name] = Field(default_factory=list)
    """Gauntlet: the names of the bots that meet all the others. The default is the first."""
    rounds: Annotated[int, Field(ge=1, le=1000)] | None = None
    """Swiss: how many rounds. The default grows with the logarithm of the field."""
    interval_width: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """Round robin and gauntlet: add deals until every interval is narrower than this, in Elo or in payoff."""
    max_deals: Annotated[int, Field(ge=1, le=MOST_DEALS)] | None = None
    """The budget for `interval_width`. The default is 1000 deals."""
    luck_adjusted: bool = False
    """Whether the standings also give each role's strength with the luck of the dice taken out."""
    language: Annotated[Literal["en", "fr"], among(*LANGUAGES)] = "en"
    """The site's language."""
    site: SiteSettings = SiteSettings()
    gates: GateSettings = GateSettings()
    arena: ArenaSettings = ArenaSettings()
    marks: MarkSettings | None = None

    def schedule_options(self) -> ScheduleOptions:
        for key, formats in _KEYS_OF_FORMATS.items():
            if getattr(self, key) and self.format not in formats:
                raise InputError(
                    f"{key}: is for the format {' or '.join(formats)}, and this is {self.format}"
                )
        if self.max_deals and (not self.interval_width or self.max_deals < self.deals):
            raise InputError(
                "max_deals: is the budget of interval_width, so set that too, and deals no higher"
            )
        budget = (self.max_deals or max(self.deals, 1000)) if self.interval_width else None
        return replace(
            ScheduleOptions(**self.model_dump(include=set(ScheduleOptions.__dataclass_fields__))),
            max_deals=budget,
        )
