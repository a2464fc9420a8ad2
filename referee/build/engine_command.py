"""Finds an engine that is named by its command, as in `uci:stockfish`."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from referee.build.bot_settings import BotSettings
from referee.build.engine_files import installed_program, split_flag
from referee.build.manifest import NAME_LENGTH, Manifest, split_words
from referee.build.player_kinds import kind_of
from referee.build.sources import Source, apply_variant
from referee.inputs.config_files import validate
from referee.inputs.errors import InputError, at_place, located
from referee.inputs.text_files import tidy_name
from referee.inputs.values import quote, suggest
from referee.translations.message import Message


def find_engine(settings: BotSettings, base: Path, game: str | None) -> Source:
    """Its files stay where they are. Each path in its command and its options is made absolute."""
    kind, command = kind_of(settings.bot), settings.bot.partition(":")[2].strip()
    with located(f"{settings.bot}: "):
        if settings.rev:
            raise InputError(Message("engines.no_revision"))
        program, *arguments = _words(command, base)
        run = [_program(program, base), *(_absolute(word, base) for word in arguments)]
        manifest = validate(Manifest, {"run": run, "transport": kind})
    source = apply_variant(Source(_name(run), manifest, version=kind), settings)
    return replace(
        source,
        args=tuple(_absolute(word, base) for word in source.args),
        options={name: _absolute(value, base) for name, value in source.options.items()},
    )


def _words(command: str, base: Path) -> list[str]:
    """The path of a program needs no quotes if it stands alone, even with spaces in it."""
    if os.path.isfile(base / os.path.expanduser(command)):  # noqa: PTH111, PTH113
        return [command]
    words: list[str] = split_words(command.replace("\\", "/") if sys.platform == "win32" else command)
    if not words:
        raise InputError(Message("engines.no_command"))
    return words


def _program(word: str, base: Path) -> str:
    if word == "{python}":
        return word
    path = (base / os.path.expanduser(word)).absolute()  # noqa: PTH111
    is_bare = not os.path.dirname(word)  # noqa: PTH120
    if is_bare and (installed := installed_program(word)):
        return installed
    for file in path, *([path.with_name(f"{path.name}.exe")] if sys.platform == "win32" else []):
        if os.path.isfile(file):  # noqa: PTH113
            return str(file)
    if key := re.search(r",([\w.-]+)(=|$)", word):
        advice = suggest(key[1], [name for name in BotSettings.model_fields if name != "bot"])
        raise InputError(at_place(key[1], Message("config.unknown_key", advice=advice)))
    if is_bare:
        raise InputError(Message("faults.program-not-installed", program=quote(word)))
    raise InputError(Message("engines.no_such_file", path=path))


def _absolute(word: str, base: Path) -> str:
    """Only a word with a dot or a slash is taken for a path, so that `--mode gtp` never names a folder."""
    flag, value = split_flag(word)
    path = base / os.path.expanduser(value)  # noqa: PTH111
    is_path = re.search(r"[./\\]", value) and os.path.exists(path)  # noqa: PTH110
    return f"{flag}{path.absolute()}" if is_path else word


def _name(run: list[str]) -> str:
    """The name of the program, or of the script that an interpreter runs."""
    scripts = [word for word in run if Path(word).suffix in (".py", ".js", ".jar", ".sh")]
    path = Path((scripts or run)[0])
    return tidy_name(path.stem if scripts or path.suffix == ".exe" else path.name)[:NAME_LENGTH] or "engine"
