"""Finds a bot's files and manifest from its name, as a user writes it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import file_digest
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from referee.build.archives import unzip
from referee.build.built_ins import built_in_bots
from referee.build.cache import cache_folder, filling, is_intact
from referee.build.content import is_clutter
from referee.build.manifest import (
    MANIFEST,
    NAME_LENGTH,
    Environment,
    Manifest,
    Name,
    Words,
    read_manifest,
)
from referee.build.revisions import at_revision
from referee.inputs.config_files import ConfigModel, validate
from referee.inputs.errors import InputError, located
from referee.inputs.text_files import tidy_name
from referee.inputs.values import fold, quote

_VARIANT_KEY = re.compile(r",(name|args|rev|env\.\w+)=")


class BotSettings(ConfigModel):
    """A bot, or a variant of it. As text: `mine,args=--depth 3,env.MOOD=bold,rev=HEAD~1,name=deep`."""

    bot: str = Field(examples=["bots/mine"])
    """A built-in's name, a folder, a zip file or, in a tournament, a pattern."""
    name: Name | None = None
    """The name that the bot plays under."""
    args: Words = Field(default_factory=list)
    """Arguments to add to the bot's command."""
    env: Environment = Field(default_factory=dict)
    """Variables to add to the bot's environment."""
    rev: str | None = None
    """The git revision to take its folder from."""


def _from_text(typed: Any) -> Any:
    if isinstance(typed, str):
        return _split_variant(typed)
    if not isinstance(typed, dict):
        raise InputError(f'must be a bot in quotes, such as "greedy", or a table, not {quote(typed)}')
    return typed


BotEntry = Annotated[BotSettings, BeforeValidator(_from_text, json_schema_input_type=str | BotSettings)]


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
    whole: bool = False
    """Whether to use every file and skip `.botignore`, so that an uploader's patterns are never run."""

    def check_plays(self, game: str) -> None:
        if not self.manifest.plays(game):
            advice = f"; if it does, add games = [{quote(game)}] to its {MANIFEST}" if self.folder else ""
            raise InputError(
                f"{self.name} does not play {game}, only {' and '.join(self.manifest.games)}{advice}"
            )


def named_source(typed: str, game: str | None = None) -> Source:
    """Find a bot that is named on the command line."""
    with located(f"{typed}: "):
        settings = validate(BotSettings, _split_variant(typed))
    return find_source(settings, Path(), game)


def find_source(settings: BotSettings, base: Path, game: str | None) -> Source:
    """Find a bot. A built-in wins over a folder of the same name; `./name` selects the folder."""
    built_ins = built_in_bots(game)
    if (name := fold(settings.bot)) in built_ins:
        if settings.rev:
            raise InputError(f"rev: {name} is built in, so it has no git revisions")
        manifest, version = built_ins[name]
        return _apply_variant(Source(name, manifest, version=version), settings)
    path = base / os.path.expanduser(settings.bot.replace("\\", "/").replace("\0", ""))  # noqa: PTH111
    if not settings.bot or "\0" in settings.bot or not path.exists():
        raise InputError(
            f"{quote(settings.bot)} is neither a built-in ({', '.join(built_ins)}) nor a folder; "
            f"looked for {path}"
        )
    return source_at(path.parent if path.name == MANIFEST else path, settings)


def source_at(origin: Path, settings: BotSettings) -> Source:
    if origin.is_dir():
        with located(f"{origin}: "):
            top = at_revision(origin, settings.rev) if settings.rev else origin
    elif is_zip(origin) and not settings.rev:
        top = _unzipped(origin)
    else:
        raise InputError(f"{origin} is not a bot, which is a folder with a {MANIFEST}, or a zip of one")
    with located(f"{origin}: "):
        folder = bot_folder(top)
    with located(f"{origin / folder.relative_to(top) / MANIFEST}: "):
        manifest = read_manifest(folder)
    return _apply_variant(Source(manifest.name or name_of(origin), manifest, origin, folder), settings)


def bot_folder(top: Path) -> Path:
    """The folder that holds the manifest: `top` itself or, as in many zips, its only subfolder."""
    if (top / MANIFEST).exists():
        return top
    inner = [path for path in top.iterdir() if path.is_dir() and not is_clutter(path.name + "/")]
    if len(inner) == 1 and (inner[0] / MANIFEST).exists() and not inner[0].is_symlink():
        return inner[0]
    raise InputError(f"has no {MANIFEST}, neither at its top nor in a single folder inside")


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def name_of(origin: Path) -> str:
    return tidy_name(origin.stem if is_zip(origin) else origin.resolve().name)[:NAME_LENGTH] or "bot"


def _unzipped(archive: Path) -> Path:
    with archive.open("rb") as file:
        copy = cache_folder() / "unzipped" / file_digest(file, "sha256").hexdigest()[:32]
    if not is_intact(copy):
        with located(f"{archive}: "), filling(copy) as draft:
            unzip(archive, draft)
    return copy


def _split_variant(typed: str) -> dict[str, Any]:
    bot, *rest = _VARIANT_KEY.split(typed)
    keys = dict(zip(rest[::2], rest[1::2], strict=True))
    env = {key.removeprefix("env."): keys.pop(key) for key in list(keys) if key.startswith("env.")}
    return {"bot": bot, "env": env, **keys}


def _apply_variant(source: Source, settings: BotSettings) -> Source:
    changes = [
        *([f"@{settings.rev}"] if settings.rev else []),
        *settings.args,
        *(f"{k}={v}" for k, v in settings.env.items()),
    ]
    name = settings.name or tidy_name(" ".join([source.name, *changes]))[:NAME_LENGTH]
    return replace(source, name=name, args=tuple(settings.args), env=settings.env)
