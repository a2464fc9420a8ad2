"""The bots of a tournament: found, told apart by name, and built."""

import glob
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.inputs.errors import InputError, Problems
from referee.inputs.values import quote
from referee.players.building.build import Builder, origins
from referee.players.building.content import is_clutter
from referee.players.building.sources import BotForm, Source, find_source, name_of, source_at
from referee.players.host import Host
from referee.players.program import Program
from referee.tournament.contest import Absentee
from referee.tournament.file import Tournament

_MEANT_AS_BOTS = (".zip", ".gz", ".tgz", ".tar", ".xz", ".rar", ".7z", ".jar", ".py")
"""All but the first are listed as not entered, where other stray files are passed over."""


@dataclass
class Field:
    programs: list[Program] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)
    """By name."""
    absent: list[Absentee] = field(default_factory=list)

    @property
    def origins(self) -> list[Path]:
        return origins(self.sources.values())


def find_field(tournament: Tournament) -> Field:
    """A bot that the file names must be sound. One that a pattern finds is left out if it is not."""
    found, sources, problems = Field(), [], Problems()
    listed: set[Path | None] = set()
    for form in tournament.form.bots:
        with problems.at(f"{tournament.path}: bots: "):
            for source in _expand(form, tournament.base):
                if isinstance(source, Absentee):
                    found.absent.append(source)
                else:
                    sources.append(source)
                    listed |= set() if _is_pattern(form, tournament.base) else {source.origin}
    problems.raise_any()
    found.sources = {source.name: source for source in told_apart(sources, listed)}
    return found


async def build_field(
    tournament: Tournament, found: Field, out: Path, announce: Callable[[str], None]
) -> None:
    rules = tournament.terms.rules
    async with Host([tournament.base, out, *found.origins]) as host:
        builder = Builder(host, tournament.terms.limits, tournament.form.limits.build_s, announce=announce)
        for source in found.sources.values():
            try:
                if rules.name not in source.manifest.games:
                    raise InputError(f"its bot.toml does not list {rules.name} among its games")
                found.programs.append(await builder.build(source))
            except InputError as error:
                found.absent.append(_absentee(source.name, error, tournament.base))


def told_apart(sources: list[Source], listed: Collection[Path | None] = ()) -> list[Source]:
    """Different bots of one name get their folders' names too. Copies of one bot get numbers.

    A bot that is `listed` by its own path keeps its name against any that a pattern found.
    """
    namesakes: dict[str, set[Path | None]] = {}
    for source in sources:
        namesakes.setdefault(source.name, set()).add(source.origin)
    seen: Counter[str] = Counter()
    named = []
    for source in sources:
        name = stem = source.name
        rivals = namesakes[name] - {source.origin}
        gives_way = rivals.intersection(listed) or (
            rivals and source.origin not in listed and name != _folder_name(source)
        )
        if source.origin and gives_way:
            name = stem = f"{name} ({_folder_name(source)})"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] += 1
        named.append(replace(source, name=name))
    return named


def _folder_name(source: Source) -> str:
    return name_of(source.origin) if source.origin else source.name


def _is_pattern(form: BotForm, base: Path) -> bool:
    return glob.escape(form.bot) != form.bot and "\0" not in form.bot and not (base / form.bot).exists()


def _expand(form: BotForm, base: Path) -> Iterator[Source | Absentee]:
    if not _is_pattern(form, base):
        yield find_source(form, base)
        return
    names = sorted(glob.glob(form.bot.replace("\\", "/"), root_dir=base))  # noqa: PTH207
    paths = [
        path
        for path in (base / name for name in names)
        if (not is_clutter(path.name + "/") if path.is_dir() else path.suffix.lower() in _MEANT_AS_BOTS)
    ]
    if not paths:
        raise InputError(f"{quote(form.bot)} matches no folder or zip in {base}")
    for path in paths:
        try:
            yield source_at(path, form)
        except InputError as error:
            yield _absentee(name_of(path), error, base)


def _absentee(name: str, error: InputError, base: Path) -> Absentee:
    return Absentee(name, str(error).replace(f"{base}/", "") if base != Path() else str(error))
