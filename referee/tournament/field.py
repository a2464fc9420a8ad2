"""The bots of a tournament: found, told apart by name, and built."""

import glob
from collections import Counter
from dataclasses import replace
from pathlib import Path

from referee.inputs.errors import InputError, Problems
from referee.inputs.values import quote
from referee.players.build import build
from referee.players.host import Host
from referee.players.manifest import MANIFEST
from referee.players.program import Program
from referee.players.sources import Source, find_source, read_folder
from referee.tournament.file import Tournament


async def enter(tournament: Tournament) -> list[Program]:
    problems = Problems()
    sources: list[Source] = []
    for typed in tournament.form.bots:
        with problems.at(f"{tournament.path}: bots: "):
            sources += _expand(typed, tournament.path.parent)
    problems.raise_any()
    async with Host() as host:
        return [await build(source, host) for source in _told_apart(sources)]


def _expand(typed: str, base: Path) -> list[Source]:
    if (base / typed).exists() or glob.escape(typed) == typed:
        return [find_source(typed, base)]
    paths = [base / name for name in sorted(glob.glob(typed, root_dir=base))]  # noqa: PTH207
    if folders := [path for path in paths if (path / MANIFEST).exists()]:
        return [read_folder(folder) for folder in folders]
    raise InputError(f"{quote(typed)} matches no folder with a {MANIFEST} in {base}")


def _told_apart(sources: list[Source]) -> list[Source]:
    seen: Counter[str] = Counter()
    named = []
    for source in sources:
        name = source.name
        while seen[name]:
            seen[source.name] += 1
            name = f"{source.name} ({seen[source.name]})"
        seen[name] += 1
        named.append(replace(source, name=name))
    return named
