"""The keys that say how one match is played, in a tournament file or as flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.config_files import ConfigModel, among, validate
from referee.inputs.errors import InputError, located
from referee.inputs.text_files import read_text
from referee.inputs.values import fold
from referee.match.adjudication import Adjudication, DrawRule, ResignRule
from referee.match.clock import TimeControl
from referee.match.config import MatchConfig
from referee.match.limits import Limits, SandboxSetting
from referee.runtime.builder import BUILD_S
from referee.tournament.model_budget import BudgetSettings

InstalledGame = Annotated[str, BeforeValidator(lambda name: find_game(name).name)]
Milliseconds = Annotated[int, Field(ge=0, le=86_400_000)]
MoveCount = Annotated[int, Field(ge=1, le=1_000_000)]


class ClockSettings(ConfigModel):
    """Time limits, in milliseconds."""

    move_ms: Annotated[Milliseconds, Field(ge=1)] | None = None
    """The most that one answer may take. The default is 1000, or no limit if there is a bank."""
    bank_ms: Milliseconds = TimeControl.bank_ms
    """What all of a bot's answers in a match may take together."""
    increment_ms: Milliseconds = TimeControl.increment_ms
    """Added to the bank after each answer."""
    start_ms: Annotated[Milliseconds, Field(ge=1)] = TimeControl.start_ms
    """The most that a process may take to say hello."""
    margin_ms: Milliseconds = TimeControl.margin_ms
    """Lateness that is forgiven."""

    def clock(self) -> TimeControl:
        if self.increment_ms and not self.bank_ms:
            raise InputError("clock.increment_ms: is added to a bank, so bank_ms must be set too")
        move_ms = self.move_ms or (0 if self.bank_ms else TimeControl.move_ms)
        return TimeControl(**self.model_dump() | {"move_ms": move_ms})


class LimitSettings(ConfigModel):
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
    cores: Annotated[int, Field(ge=0, le=4096)] = Limits.cores
    """How many cores it may use at a time; 0 for all of them."""
    pause_outside_turn: bool = Limits.pause_outside_turn
    """Whether it is paused while another bot thinks."""
    build_s: Annotated[int, Field(ge=1, le=86_400)] = BUILD_S
    """The seconds that its build may take, and the fetching of its dependencies."""


class ResignSettings(ConfigModel):
    """When a match is adjudicated as won."""

    movecount: MoveCount = 1
    """For how many moves in a row the scores must be that far from zero."""
    score: Annotated[int, Field(ge=1, le=10**12)] = Field(examples=[600])
    """In hundredths of the bots' evaluations, which for a chess engine is centipawns."""
    twosided: bool = True
    """Whether the winner's scores must agree. If not, the loser's are enough."""


class DrawSettings(ConfigModel):
    """When a match is adjudicated as drawn."""

    movenumber: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    """How many moves must have been played."""
    movecount: MoveCount = 1
    """For how many moves in a row both bots' scores must be that near to zero."""
    score: Annotated[int, Field(ge=0, le=10**12)] = 0
    """In hundredths of the bots' evaluations, which for a chess engine is centipawns."""


class AdjudicationSettings(ConfigModel):
    """When a match of two bots is ended early. A move is one of each side, as in chess."""

    resign: ResignSettings | None = None
    draw: DrawSettings | None = None
    maxmoves: MoveCount | None = None
    """A match is drawn after this many moves, not counting those of its opening."""

    def adjudication(self) -> Adjudication | None:
        resign, draw = self.resign, self.draw
        if not (resign or draw or self.maxmoves):
            return None
        return Adjudication(
            ResignRule(resign.movecount, resign.score, resign.twosided) if resign else None,
            DrawRule(draw.movenumber, draw.movecount, draw.score) if draw else None,
            self.maxmoves or 0,
        )


class MatchSettings(ConfigModel):
    """The keys that say how one match is played."""

    game: InstalledGame = Field(examples=["epervier"])
    """The game. `referee games` lists them."""
    seats: int | None = None
    """Players in a match. The default is 2, or what the game's mode needs."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The game's options."""
    clock: ClockSettings = ClockSettings()
    tolerated_faults: Annotated[int, Field(ge=0, le=1000)] = 0
    """How many faults a bot may make in a match. The next one forfeits it."""
    sandbox: Annotated[SandboxSetting, among("auto", "required", "off")] = "auto"
    """Whether bots run in the sandbox: where there is one, always, or never."""
    limits: LimitSettings = LimitSettings()
    budget: BudgetSettings = BudgetSettings()
    adjudication: AdjudicationSettings = AdjudicationSettings()

    def rules(self, base: Path, version: int | None = None) -> Rules:
        """By default the newest version. Paths in the options start from `base`."""
        game = find_game(self.game).rules
        options = _with_files_read(game, self.options, base)
        if version is None:
            return game.configure(options, self.seats)
        return game.configure_version(version, options, self.seats)

    def config(self, rules: Rules) -> MatchConfig:
        """A match by those rules, with this clock and these limits."""
        limits = Limits(self.sandbox, **self.limits.model_dump(exclude={"build_s"}))
        adjudication = self.adjudication.adjudication()
        return MatchConfig(
            rules, self.clock.clock(), self.tolerated_faults, limits, adjudication=adjudication
        )


def read_match_config(game: str, seats: int | None, keys: Mapping[str, object]) -> MatchConfig:
    """For a match outside any tournament. `keys` are those of a tournament file."""
    settings = validate(MatchSettings, {**keys, "game": game, "seats": seats})
    return settings.config(settings.rules(Path()))


def config_under(rules: Rules, keys: Mapping[str, object]) -> MatchConfig:
    """For a match whose rules are chosen already, as by a position. `keys` give its clock and its limits."""
    return validate(MatchSettings, {**keys, "game": rules.name}).config(rules)


def _with_files_read(game: type[Rules], options: Mapping[str, Any], base: Path) -> dict[str, Any]:
    """Where an option may be kept in a file, a value of one line is that file's name."""
    read = dict(options)
    for key, value in options.items():
        if fold(key) in map(fold, game.file_options) and isinstance(value, str) and "\n" not in value:
            with located(f"options.{key}: {base / value}: "):
                read[key] = read_text(base / value.replace("\\", "/"))
    return read
