"""The command that takes a bot to one of its moves in a debugger, for `analyse` to show."""

import os
import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from referee.build.bot_settings import BotSettings
from referee.build.built_ins import built_in_bots
from referee.build.manifest import MANIFEST, Manifest, read_manifest
from referee.build.player_kinds import kind_of
from referee.build.sources import Source, name_of, named_source
from referee.game.registry import find_game
from referee.inputs.config_files import read_config
from referee.inputs.errors import InputError
from referee.match.record import Record
from referee.match.scheduled import BotId
from referee.runtime.engine_program import engine_program
from referee.runtime.program import Program
from referee.runtime.wrapping.commands import is_python
from referee.tournament.settings import TournamentSettings

_NEARBY = (MANIFEST, f"*/{MANIFEST}", f"*/*/{MANIFEST}")
_UNKNOWN_BOT = "BOT"


class DebugFlags:
    """Writes the flags of `referee rerun`. A record has only a bot's name, so its folder is looked for."""

    def for_move(self, record: Record, seat: int, step: int) -> list[str]:
        bot, manifest = self._find(record, seat)
        flags = ["--bot", bot, "--seat", str(seat), "--step", str(step)]
        if os.name == "nt":  # it has no wrappers
            return flags
        if manifest and is_python(manifest.run[0]):
            return [*flags, "--under", "pdb"]
        is_compiled = manifest is None or "/" in manifest.run[0] or manifest.is_engine
        return [*flags, "--under", "gdb"] if is_compiled else flags

    def _find(self, record: Record, seat: int) -> tuple[str, Manifest | None]:
        """The bot as it can be typed here, or else a word for the user to replace."""
        played, game = record.scheduled.bots[seat - 1], record.result.game
        typed, manifest = self._from_name(played, game)
        if source := _variant_like(played, typed, game):
            return typed, source.manifest
        guesses = [_as_typed(own) for own in self._listed if own.name == played.name or kind_of(own.bot)]
        found = {
            guess: source.manifest
            for guess in guesses
            if (source := _variant_like(played, guess, game)) and source.name == played.name
        }
        return found.popitem() if len(found) == 1 else (_UNKNOWN_BOT, manifest)

    def _from_name(self, played: BotId, game: str) -> tuple[str, Manifest | None]:
        built_ins = built_in_bots(game)
        if played.built_in_name in built_ins:
            base = bot = played.built_in_name
            manifest = built_ins[base].manifest
        else:
            names = [name for name in self._nearby if f"{played.name} ".startswith(f"{name} ")]
            base = max(names, key=len, default="")
            if len(namesakes := self._nearby.get(base, [])) != 1:
                return _installed_engine(played, game), None
            folder, manifest = namesakes[0]
            bot = f"./{folder}" if str(folder) in built_ins else str(folder)
        if played.built_in_name and "+" not in played.hash:  # it is that bot under any name
            return bot, manifest
        table = "option" if manifest.is_engine else "env"
        return bot + _settings_in_name(played, base, table, manifest.parameters), manifest

    @cached_property
    def _listed(self) -> list[BotSettings]:
        """The bots of the tournament files in the current folder, whose entries tell what a name hides."""
        listed: list[BotSettings] = []
        for file in sorted(Path().glob("*.toml")):
            with suppress(InputError):
                entries = read_config(file, TournamentSettings).bots
                listed += (entry for entry in entries if isinstance(entry, BotSettings))
        return listed

    @cached_property
    def _nearby(self) -> defaultdict[str, list[tuple[Path, Manifest]]]:
        """The bots in the current folder and two levels below it, by name."""
        bots = defaultdict(list)
        for file in (file for pattern in _NEARBY for file in Path().glob(pattern)):
            with suppress(InputError):
                manifest = read_manifest(file.parent)
                bots[manifest.name or name_of(file.parent)].append((file.parent, manifest))
        return bots


def _installed_engine(played: BotId, game: str) -> str:
    """An engine's default name begins with its program's. The text is empty if the game has no engines."""
    protocol, program = find_game(game).protocol, played.name.partition(" ")[0]
    return f"{protocol}:{program}{_settings_in_name(played, program, 'option', ())}" if protocol else ""


def _settings_in_name(played: BotId, base: str, table: str, parameters: Collection[str]) -> str:
    """The settings that a variant's default name shows, as they are typed after its bot.

    A `key=value` is one of the `parameters`, or else belongs in `table`.
    """
    limits = [f"{key}={value}" for key, value in played.limits.typed().items()]  # the record has these
    arguments, settings = [], []
    for word in played.name.removeprefix(base).split():
        key, is_pair, _ = word.partition("=")
        if word in limits:
            continue
        if is_pair and key.isidentifier():
            settings.append(f",param.{word}" if key in parameters else f",{table}.{word}")
        else:
            arguments.append(word)
    return "".join([f",args={' '.join(arguments)}" if arguments else "", *settings])


def _as_typed(entry: BotSettings) -> str:
    """A tournament file's entry, as the command line takes it."""
    tables: dict[str, Mapping[str, object]] = {"env": entry.env, "param": entry.param, "option": entry.option}
    keys: dict[str, object] = {"args": shlex.join(entry.args) or None, "rev": entry.rev}
    keys |= {f"{table}.{key}": value for table, values in tables.items() for key, value in values.items()}
    keys |= {**entry.limits.typed(), "name": entry.name}
    return entry.bot + "".join(f",{key}={value}" for key, value in keys.items() if value is not None)


def _variant_like(played: BotId, typed: str, game: str) -> Source | None:
    """That bot, if it has the settings that played. A name may blur them, but the hash does not."""
    with suppress(InputError):
        source = named_source(typed, game)
        if _hash_of(source).partition("+")[2] == played.hash.partition("+")[2]:
            return source
    return None


def _hash_of(source: Source) -> str:
    """Its hash without a folder's files. That of an engine named by its command covers its binary too."""
    identity = BotId(source.name, source.version + source.variant_suffix)
    if not (source.kind and source.manifest.is_engine):
        return identity.hash
    program = Program(identity, (*source.manifest.run, *source.args), source.transport)
    return engine_program(program, source).identity.hash
