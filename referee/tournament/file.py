"""The tournament file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from referee.games import GAMES
from referee.games.contract import Rules
from referee.inputs.errors import InputError, located
from referee.inputs.forms import Form, among, read_form
from referee.inputs.text_files import read_text, tidy_name
from referee.inputs.values import fold, quote
from referee.match.clock import Clock
from referee.match.fixture import Identity, Terms
from referee.match.limits import Limits, SandboxSetting
from referee.players.building.build import BUILD_S
from referee.players.building.manifest import Game, Name
from referee.players.building.sources import BotEntry
from referee.tournament.contest import Absentee, Contest, Seed, SiteSettings
from referee.tournament.formats import FORMATS, Plan

MOST_DEALS = 1_000_000
_KEYS_OF_FORMATS = {
    "tables": ("round-robin", "gauntlet"),
    "interval_width": ("round-robin", "gauntlet"),
    "challengers": ("gauntlet",),
    "rounds": ("swiss",),
}
Milliseconds = Annotated[int, Field(ge=0, le=86_400_000)]


def _seed(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | str) or value == "":
        raise InputError(f"must be a whole number or text, not {quote(value)}")
    return str(value)


class ClockForm(Form):
    """Time limits, in milliseconds."""

    move_ms: Annotated[Milliseconds, Field(ge=1)] | None = None
    """The most that one answer may take. The default is 1000, or no limit if there is a bank."""
    bank_ms: Milliseconds = Clock.bank_ms
    """What all of a bot's answers in a match may take together."""
    increment_ms: Milliseconds = Clock.increment_ms
    """Added to the bank after each answer."""
    start_ms: Annotated[Milliseconds, Field(ge=1)] = Clock.start_ms
    """The most that a process may take to say hello."""
    margin_ms: Milliseconds = Clock.margin_ms
    """Lateness that is forgiven."""

    def clock(self) -> Clock:
        if self.increment_ms and not self.bank_ms:
            raise InputError("clock.increment_ms: is added to a bank, so bank_ms must be set too")
        move_ms = self.move_ms or (0 if self.bank_ms else Clock.move_ms)
        return Clock(**self.model_dump() | {"move_ms": move_ms})


class LimitsForm(Form):
    """What each bot may use."""

    memory_mb: Annotated[int, Field(ge=16, le=1 << 24)] = Limits.memory_mb
    """The memory of all of its processes together."""
    processes: Annotated[int, Field(ge=1, le=1024)] = Limits.processes
    """How many processes it may have at a time."""
    file_mb: Annotated[int, Field(ge=1, le=1 << 20)] = Limits.file_mb
    """The size of a file that it writes and, in the sandbox, of its scratch folder."""
    message_kb: Annotated[int, Field(ge=1, le=1024)] = Limits.message_kb
    """The size of a message that it sends."""
    log_kb: Annotated[int, Field(ge=0, le=4096)] = Limits.log_kb
    """How much of its log is kept for each match."""
    build_s: Annotated[int, Field(ge=1, le=86_400)] = BUILD_S
    """The seconds that its build may take, and the fetching of its dependencies."""


class TermsForm(Form):
    """The keys that say how one match is played."""

    game: Game = Field(examples=["epervier"])
    """The game."""
    seats: int | None = None
    """Players in a match. The default is 2, or what the game's mode needs."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The game's options."""
    clock: ClockForm = ClockForm()
    tolerated_faults: Annotated[int, Field(ge=0, le=1000)] = 0
    """How many faults a bot may make in a match. The next one forfeits it."""
    sandbox: Annotated[SandboxSetting, among("auto", "required", "off")] = "auto"
    """Whether bots run in the sandbox: where there is one, always, or never."""
    limits: LimitsForm = LimitsForm()

    def terms(self, base: Path) -> Terms:
        game = GAMES[self.game]
        rules = game.configure(_with_files_read(game, self.options, base), self.seats)
        limits = Limits(self.sandbox, **self.limits.model_dump(exclude={"build_s"}))
        return Terms(rules, self.clock.clock(), self.tolerated_faults, limits)


class SiteForm(Form):
    """What the site holds."""

    logs: bool = SiteSettings().logs
    """Whether it shows what bots and their builds wrote."""
    replays: Annotated[int, Field(ge=0, le=10_000)] = SiteSettings().replays
    """How many matches get a replay. They stop at 60 MB."""


class GatesForm(Form):
    """What makes a run exit with 1."""

    faults: bool = False
    """A bot's fault."""
    builds: bool = False
    """A bot that is not entered."""
    min_rank: dict[Name, Annotated[int, Field(ge=1)]] = Field(default_factory=dict)
    """For a bot's name, the lowest place that it may take."""
    baseline: str | None = None
    """An earlier results.json, which no bot may be significantly worse than."""


class ArenaForm(Form):
    """What `referee serve` allows its entrants."""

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


class TournamentForm(TermsForm):
    """A tournament. Paths are relative to this file."""

    version: Literal[1] = 1
    """The version of this file's format."""
    name: Annotated[str, Field(max_length=200)] | None = None
    """The default is the file's name."""
    bots: list[BotEntry] = Field(default_factory=list)
    """Built-in names, folders, zips, patterns and variants."""
    format: Annotated[str, among(*FORMATS), Field(json_schema_extra={"enum": [*FORMATS]})] = "round-robin"
    """Who meets whom."""
    partners: Annotated[Literal["self", "mixed"], among("self", "mixed")] = "self"
    """Where a game has teams: whether a bot partners a copy of itself, or the other bots."""
    deals: Annotated[int, Field(ge=1, le=MOST_DEALS)] = 10
    """Sets of dice. Each table plays each deal in every seat rotation."""
    seed: Annotated[str, BeforeValidator(_seed, json_schema_input_type=int | str)] | None = None
    """Fixes the dice, for all to know. Without it a secret seed is drawn and kept with the results."""
    seatings: Annotated[Literal["rotations", "all"], among("rotations", "all")] = "rotations"
    """Whether a deal is played in every rotation of one order around the table, or in every order."""
    tables: Annotated[int, Field(ge=1, le=20_000)] | None = None
    """Round robin and gauntlet: at most this many tables, chosen so that pairs meet evenly."""
    challengers: list[Name] = Field(default_factory=list)
    """Gauntlet: the names of the bots that meet all the others. The default is the first."""
    rounds: Annotated[int, Field(ge=1, le=1000)] | None = None
    """Swiss: how many rounds. The default grows with the logarithm of the field."""
    interval_width: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """Round robin and gauntlet: add deals until every rating's interval is narrower than this, in Elo."""
    max_deals: Annotated[int, Field(ge=1, le=MOST_DEALS)] | None = None
    """The budget for `interval_width`. The default is 1000 deals."""
    language: Annotated[Literal["en", "fr"], among("en", "fr")] = "en"
    """The site's language."""
    site: SiteForm = SiteForm()
    gates: GatesForm = GatesForm()
    arena: ArenaForm = ArenaForm()

    def plan(self) -> Plan:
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
        return replace(Plan(**self.model_dump(include=set(Plan.__dataclass_fields__))), max_deals=budget)


@dataclass(frozen=True)
class Tournament:
    path: Path
    name: str
    form: TournamentForm
    terms: Terms

    @property
    def base(self) -> Path:
        return self.path.parent

    def contest(self, bots: tuple[Identity, ...], absent: tuple[Absentee, ...]) -> Contest:
        """With no seed yet: that takes the results folder."""
        form, site = self.form, SiteSettings(**self.form.site.model_dump())
        return Contest(
            self.name, self.terms, form.plan(), bots, Seed("", drawn=False), absent, form.language, site
        )


def read_tournament(path: Path) -> Tournament:
    with located(f"{path}: "):
        form = read_form(path, TournamentForm)
        form.plan()
        return Tournament(path, tidy_name(form.name or path.stem), form, form.terms(path.parent))


def _with_files_read(game: type[Rules], options: Mapping[str, Any], base: Path) -> dict[str, Any]:
    """Where an option may be kept in a file, a value of one line is that file's name."""
    read = dict(options)
    for key, value in options.items():
        if fold(key) in map(fold, game.file_options) and isinstance(value, str) and "\n" not in value:
            with located(f"options.{key}: {base / value}: "):
                read[key] = read_text(base / value.replace("\\", "/"))
    return read
