"""Finds a bot's files and manifest from its name, as a user writes it."""

import json
import os
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Union

from pydantic import BeforeValidator, WrapValidator

from referee.build.bot_search import ZIP_LEVELS, Place, find_bot, is_near_top
from referee.build.bot_settings import BotSettings, PlayerSettings
from referee.build.built_ins import built_in_bots, find_built_in
from referee.build.ignoring import IGNORE_FILE
from referee.build.manifest import MANIFEST, NAME_LENGTH, Manifest, read_manifest
from referee.build.parameters import check_values
from referee.build.player_kinds import PLAYER_KINDS, kind_of, settings_class
from referee.build.revisions import at_revision, hidden_differences
from referee.build.unpacked import is_zip, unzipped, with_executable_bits
from referee.game.contract import Rules
from referee.game.registry import find_game, games_of_protocol
from referee.inputs.config_files import validate
from referee.inputs.errors import InputError, at_place, located
from referee.inputs.platforms import read_label
from referee.inputs.text import printable
from referee.inputs.text_files import tidy_name
from referee.inputs.values import fold, quote
from referee.match.thinking_limits import ENGINE_TIMEOUT_MS, NO_LIMITS, ThinkingLimits
from referee.translations.message import Message

_FILES_SHOWN = 8


def _from_entry(typed: Any) -> Any:
    """An item of `bots`. It is read as `BotSettings`, unless it names a kind of player with other keys."""
    if isinstance(typed, str):
        typed = settings_class(typed).table_from_text(typed)
    if not isinstance(typed, dict):
        raise InputError(Message("search.not_an_entry", value=quote(typed)))
    bot = next((value for key, value in typed.items() if fold(key) == "bot"), "")
    keys = settings_class(str(bot))
    return typed if keys is BotSettings else validate(keys, typed)


def _unless_read(entry: Any, read: Callable[[Any], BotSettings]) -> PlayerSettings:
    return entry if isinstance(entry, PlayerSettings) else read(entry)


_ENTRY_TYPES: Any = Union[str, BotSettings, *(kind.settings for kind in PLAYER_KINDS.values())]
BotEntry = Annotated[
    BotSettings,
    WrapValidator(_unless_read),
    BeforeValidator(_from_entry, json_schema_input_type=_ENTRY_TYPES),
]


@dataclass(frozen=True)
class Source:
    """A bot that has been found but not built: its name, its manifest and the place of its files."""

    name: str
    manifest: Manifest
    origin: Path | None = None
    """The folder or zip that the user named. A built-in has none."""
    folder: Path | None = None
    """The folder where the bot's files can be read."""
    version: str = ""
    """The version of a built-in bot. Other bots have none."""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    changed_parameters: Mapping[str, float] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    """The options that an engine's variant gives."""
    whole: bool = False
    """Whether to use every file and skip `.botignore`, as for an upload, whose files are already chosen."""
    is_wrapped: bool = False
    """Whether its manifest is anywhere but at the top of its origin, or in the only folder there."""
    download: Path | None = None
    """The platform's download that it was found in."""
    needs_sandbox: bool = False
    """Whether it is likely to be someone else's code, which has no sandbox only if the user says so."""
    hidden_differences: tuple[str, ...] = ()
    """For a bot from a git revision, the files that differ from its folder's without `git diff` saying so."""
    limits: ThinkingLimits = NO_LIMITS
    """Its own clock, depth or nodes."""
    kind: str = ""
    """Its key in `PLAYER_KINDS`, if it was named with that prefix."""
    details: object = None
    """What only the seat of that kind understands. It is pickled, and `version` must cover it."""
    refusal: Callable[[Rules], Message | None] | None = None
    """For a built-in bot, a function that says why it cannot play under some rules."""

    @property
    def transport(self) -> str:
        return self.kind or self.manifest.transport

    @property
    def is_variant(self) -> bool:
        return bool(self.args or self.env or self.changed_parameters or self.options)

    @property
    def variant_suffix(self) -> str:
        """What a variant adds to the hash of its bot."""
        if not self.is_variant:
            return ""
        # Parameters came after format version 1, so a variant without any keeps its hash.
        changes = [self.args, self.env, *([self.changed_parameters] if self.changed_parameters else [])]
        return "+" + sha256(json.dumps(changes, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def parameters(self) -> dict[str, float]:
        """The value of each parameter that the bot declares."""
        declared = self.manifest.parameters
        return {name: self.changed_parameters.get(name, float(declared[name].value)) for name in declared}

    def under_clock(self, clock: Mapping[str, object]) -> "Source":
        """The bot in a match whose user gave these clock keys.

        GTP cannot stop a search, and sound engines overrun the default second now and then. So an engine that
        is named by `gtp:` has a clock only if the user sets one. An entrant's folder always has the match's.
        """
        is_set = any(value for key, value in clock.items() if fold(key) in ("move-ms", "bank-ms"))
        if self.kind != "gtp" or is_set or self.limits.has_own_clock:
            return self
        return replace(self, limits=ThinkingLimits(timeout_ms=ENGINE_TIMEOUT_MS))

    def warn_of_hidden_differences(self, notify: Callable[[str], None]) -> None:
        if files := self.hidden_differences:
            shown = ", ".join(files[:_FILES_SHOWN])
            more = f" and {len(files) - _FILES_SHOWN:,} more" if len(files) > _FILES_SHOWN else ""
            notify(
                printable(
                    f"Warning: {self.name} differs from {self.origin} in files that `git diff` does not "
                    f"show: {shown}{more}. Commit those that it needs, and list the rest in {IGNORE_FILE}."
                )
            )

    def check_suits(self, rules: Rules) -> None:
        """As `check_plays`, once the options and the number of seats are known."""
        self.check_plays(rules.name)
        if reason := self.refusal and self.refusal(rules):
            raise InputError(Message("built_ins.cannot_play", bot=self.name, game=rules.name, reason=reason))

    def check_plays(self, game: str) -> None:
        if self.manifest.plays(game):
            return
        if self.manifest.is_engine and find_game(game).protocol != self.transport:
            games, protocol = ", ".join(games_of_protocol(self.transport)), self.transport.upper()
            raise InputError(
                Message("engines.wrong_game", bot=self.name, protocol=protocol, games=games, game=game)
            )
        *others, last = self.manifest.games
        games = Message("general.two", first=", ".join(others), last=last) if others else last
        if self.folder is None:
            raise InputError(Message("build.wrong_game", bot=self.name, game=game, games=games))
        raise InputError(
            Message("build.unlisted_game", bot=self.name, game=game, games=games, name=quote(game))
        )


def named_source(typed: str, game: str | None = None) -> Source:
    """Find a bot that is named on the command line."""
    shown = typed.partition(",")[0] if kind_of(typed) else typed  # the rest may hold a pasted key
    with located(f"{shown}: "):
        keys = settings_class(typed)
        settings = validate(keys, keys.table_from_text(typed))
    return find_source(settings, Path(), game)


def find_source(settings: PlayerSettings, base: Path, game: str | None) -> Source:
    """Find a bot. A built-in wins over a folder of the same name; `./name` selects the folder."""
    if kind := kind_of(settings.bot):
        source: Source = pkgutil.resolve_name(PLAYER_KINDS[kind].find)(settings, base, game)
        return replace(source, kind=kind)
    assert isinstance(settings, BotSettings)
    if built_in := find_built_in(settings.bot, game):
        name, manifest, version, refusal = built_in
        if settings.rev:
            raise InputError(Message("search.built_in_revision", bot=name))
        if settings.depth or settings.nodes:
            problem = Message("engines.built_in_limit", key="depth" if settings.depth else "nodes")
            raise InputError(at_place(name, problem))
        return apply_variant(Source(name, manifest, version=version, refusal=refusal), settings)
    if not (path := path_of(settings, base, game)):
        names, looked_for = ", ".join(built_in_bots(game)), _typed_path(settings, base)
        raise InputError(Message("search.no_such_bot", bot=quote(settings.bot), names=names, path=looked_for))
    return source_at(path.parent if path.name == MANIFEST else path, settings, ZIP_LEVELS)


def path_of(settings: BotSettings, base: Path, game: str | None) -> Path | None:
    """The file or folder that the settings name, or None for a built-in or a path that does not exist."""
    if not settings.bot or "\0" in settings.bot or fold(settings.bot) in built_in_bots(game):
        return None
    path = _typed_path(settings, base)
    return path if os.path.exists(path) else None  # noqa: PTH110 (`Path.exists` raises if a name is too long)


def source_at(origin: Path, settings: BotSettings, zip_levels: int = 0) -> Source:
    """The bot in a folder or a zip. Zips inside it stay closed unless `zip_levels` allows them."""
    if not (origin.is_dir() or (is_zip(origin) and not settings.rev)):
        raise InputError(Message("search.not_a_bot", path=origin))
    with located(f"{origin}: "):
        if origin.is_dir():
            top = at_revision(origin, settings.rev) if settings.rev else origin
        else:
            top = unzipped(origin)
        bot = find_bot([Place(top)], zip_levels)
    manifest = _manifest_of(bot, origin)
    name = manifest.name or name_of(origin)
    source = Source(name, manifest, origin, bot.path, is_wrapped=not is_near_top(top, bot.path))
    is_handed_in = any(read_label(folder.name) for folder in (origin, origin.absolute().parent))
    source = replace(source, needs_sandbox=is_zip(origin) or is_handed_in or not bot.path.is_relative_to(top))
    if settings.rev and bot.path.is_relative_to(top):
        present = origin / bot.path.relative_to(top)
        source = replace(
            source, hidden_differences=tuple(hidden_differences(present, bot.path, settings.rev))
        )
    return apply_variant(source, settings)


def handed_in_source(name: str, bot: Place, origin: Path, settings: BotSettings) -> Source:
    """The bot that was found among all that a student handed in."""
    manifest, folder = _manifest_of(bot, origin), with_executable_bits(bot.path)
    source = Source(name, manifest, origin, folder, is_wrapped=True, needs_sandbox=True)
    return apply_variant(source, settings)


def name_of(origin: Path) -> str:
    return tidy_name(origin.stem if is_zip(origin) else origin.resolve().name)[:NAME_LENGTH] or "bot"


def _typed_path(settings: BotSettings, base: Path) -> Path:
    return base / os.path.expanduser(settings.bot.replace("\\", "/").replace("\0", ""))  # noqa: PTH111


def _manifest_of(bot: Place, origin: Path) -> Manifest:
    with located(f"{origin / bot.shown / MANIFEST}: "):
        return read_manifest(bot.path)


def apply_variant(source: Source, settings: BotSettings) -> Source:
    with located(f"{source.name}: "):
        check_values(source.manifest.parameters, settings.param)
        if settings.option and not source.manifest.is_engine:
            raise InputError(Message("engines.not_an_engine"))
        for name in source.manifest.parameters:
            if fold(name) in map(fold, settings.option):
                raise InputError(Message("engines.option_is_parameter", name=name))
        if source.transport == "gtp" and (settings.depth or settings.nodes):
            raise InputError(Message("engines.no_search_limit", key="depth" if settings.depth else "nodes"))
    return replace(
        source,
        name=settings.name or settings.variant_name(source.name),
        args=tuple(settings.args),
        env=settings.env,
        changed_parameters=settings.param,
        options=settings.option,
        limits=settings.limits.for_engine() if source.manifest.is_engine else settings.limits,
    )
