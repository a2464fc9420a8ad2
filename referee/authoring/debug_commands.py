"""The command that takes a bot to one of its moves in a debugger, for `analyse` to show."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from referee.build.built_ins import built_in_bots
from referee.build.manifest import MANIFEST, Manifest, read_manifest
from referee.build.sources import name_of
from referee.inputs.errors import InputError
from referee.match.record import Record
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
        played = record.scheduled.bots[seat - 1]
        built_ins = built_in_bots(record.result.game)
        if played.name in built_ins and played.hash.startswith(f"{played.name}-"):
            return played.name, built_ins[played.name].manifest
        if len(namesakes := self._nearby[played.name]) != 1:
            return _UNKNOWN_BOT, None
        folder, manifest = namesakes[0]
        return f"./{folder}" if str(folder) in built_ins else str(folder), manifest

    @cached_property
    def _nearby(self) -> defaultdict[str, list[tuple[Path, Manifest]]]:
        """The bots in the current folder and two levels below it, by name."""
        bots = defaultdict(list)
        for file in (file for pattern in _NEARBY for file in Path().glob(pattern)):
            with suppress(InputError):
                manifest = read_manifest(file.parent)
                bots[manifest.name or name_of(file.parent)].append((file.parent, manifest))
        return bots
