"""The command that takes a bot to one of its moves in a debugger, for `analyse` to show."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from referee.build.built_ins import built_in_bots
from referee.build.manifest import MANIFEST, Manifest, read_manifest
from referee.build.sources import name_of, named_source
from referee.inputs.errors import InputError
from referee.match.record import Record
from referee.match.scheduled import BotId
from referee.runtime.wrapping.commands import is_python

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
        built_ins = built_in_bots(game)
        if played.built_in_name in built_ins:
            base = bot = played.built_in_name
            manifest = built_ins[base].manifest
        else:
            names = [name for name in self._nearby if f"{played.name} ".startswith(f"{name} ")]
            base = max(names, key=len, default="")
            if len(namesakes := self._nearby.get(base, [])) != 1:
                return _UNKNOWN_BOT, None
            folder, manifest = namesakes[0]
            bot = f"./{folder}" if str(folder) in built_ins else str(folder)
        typed = bot + _settings_in_name(played, base, manifest)
        if played.built_in_name and "+" not in played.hash:  # it is that bot under any name
            typed = bot
        return typed if _is_same_variant(typed, played, game) else _UNKNOWN_BOT, manifest

    @cached_property
    def _nearby(self) -> defaultdict[str, list[tuple[Path, Manifest]]]:
        """The bots in the current folder and two levels below it, by name."""
        bots = defaultdict(list)
        for file in (file for pattern in _NEARBY for file in Path().glob(pattern)):
            with suppress(InputError):
                manifest = read_manifest(file.parent)
                bots[manifest.name or name_of(file.parent)].append((file.parent, manifest))
        return bots


def _settings_in_name(played: BotId, base: str, manifest: Manifest) -> str:
    """The settings that a variant's default name shows, as they are typed after its bot."""
    limits = [f"{key}={value}" for key, value in played.limits.typed().items()]  # the record has these
    arguments, settings = [], []
    for word in played.name.removeprefix(base).split():
        key, is_pair, _ = word.partition("=")
        if word in limits:
            continue
        if is_pair and key.isidentifier():
            settings.append(f",param.{word}" if key in manifest.parameters else f",env.{word}")
        else:
            arguments.append(word)
    return "".join([f",args={' '.join(arguments)}" if arguments else "", *settings])


def _is_same_variant(typed: str, played: BotId, game: str) -> bool:
    """A name may leave out or blur the settings, but the hash does not."""
    try:
        return named_source(typed, game).variant_suffix == "".join(played.hash.partition("+")[1:])
    except InputError:
        return False
