"""The bots of a tournament: found, told apart by name, and built."""

import glob
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.inputs.errors import InputError, Problems
from referee.inputs.values import quote
from referee.players.building.build import Builder, origins
from referee.players.building.content import is_clutter
from referee.players.building.sources import BotForm, Source, find_source, is_zip, name_of, source_at
from referee.players.host import Host
from referee.players.program import Program
from referee.tournament.contest import Absentee
from referee.tournament.file import Tournament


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
    for form in tournament.form.bots:
        with problems.at(f"{tournament.path}: bots: "):
            for source in _expand(form, tournament.base):
                if isinstance(source, Absentee):
                    found.absent.append(source)
                else:
                    sources.append(source)
    problems.raise_any()
    found.sources = {source.name: source for source in told_apart(sources)}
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


def told_apart(sources: list[Source]) -> list[Source]:
    """Different bots of one name get their folders' names too. Copies of one bot get numbers."""
    namesakes: dict[str, set[Path | None]] = {}
    for source in sources:
        namesakes.setdefault(source.name, set()).add(source.origin)
    seen: Counter[str] = Counter()
    named = []
    for source in sources:
        name = stem = source.name
        if len(namesakes[name]) > 1 and source.origin and name_of(source.origin) != name:
            name = stem = f"{name} ({name_of(source.origin)})"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] += 1
        named.append(replace(source, name=name))
    return named


def _expand(form: BotForm, base: Path) -> Iterator[Source | Absentee]:
    pattern = form.bot.replace("\\", "/")
    if glob.escape(pattern) == pattern or "\0" in pattern or (base / pattern).exists():
        yield find_source(form, base)
        return
    paths = [base / name for name in sorted(glob.glob(pattern, root_dir=base))]  # noqa: PTH207
    paths = [path for path in paths if is_zip(path) or (path.is_dir() and not is_clutter(path.name + "/"))]
    if not paths:
        raise InputError(f"{quote(form.bot)} matches no folder or zip in {base}")
    for path in paths:
        try:
            yield source_at(path, form)
        except InputError as error:
            yield _absentee(name_of(path), error, base)


def _absentee(name: str, error: InputError, base: Path) -> Absentee:
    return Absentee(name, str(error).replace(f"{base}/", "") if base != Path() else str(error))
