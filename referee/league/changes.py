"""What a proposal changes: its bots, its settings, and the files that decide how it is judged."""

from dataclasses import dataclass
from pathlib import Path

from referee.league.scaffold import SOURCE_FILE
from referee.match.scheduled import BotId
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries

_JUDGING_FILES = (SOURCE_FILE, "league.sh", ".gitlab-ci.yml", ".github/workflows/*")


@dataclass(frozen=True)
class BotChange:
    """A bot before and after a proposal. An added bot has no `before`, and one that leaves has no `after`."""

    before: BotId | None
    after: BotId | None

    @property
    def is_new_version(self) -> bool:
        """Whether more than its name has changed: its files, its options or its own limits."""
        before, after = self.before, self.after
        return bool(after and (not before or (before.hash, before.limits) != (after.hash, after.limits)))


def bot_changes(before: Entries, base: Path, after: Entries, proposal: Path) -> list[BotChange]:
    """Bots are paired by name, then by their files, and then by their folder."""

    def folder(entries: Entries, bot: BotId, checkout: Path) -> Path | None:
        origin = entries.sources[bot.name].origin
        if origin and origin.resolve().is_relative_to(checkout.resolve()):
            return origin.resolve().relative_to(checkout.resolve())
        return None

    old = {bot: (bot.name, bot.hash, folder(before, bot, base)) for bot in before.bots}
    new = {bot: (bot.name, bot.hash, folder(after, bot, proposal)) for bot in after.bots}
    changes = []
    for trait in range(3):
        for bot, traits in list(new.items()):
            same = next(
                (known for known in old if traits[trait] and old[known][trait] == traits[trait]), None
            )
            if same:
                del old[same], new[bot]
                if same != bot:
                    changes.append(BotChange(same, bot))
    return [*changes, *(BotChange(None, bot) for bot in new), *(BotChange(bot, None) for bot in old)]


def changed_settings(before: Tournament, after: Tournament) -> list[str]:
    """The keys of the tournament file whose values differ."""
    old, new = before.settings.model_dump(), after.settings.model_dump()
    return [key for key in new if old[key] != new[key]]


def changed_judging_files(base: Path, proposal: Path) -> list[str]:
    def read(checkout: Path) -> dict[str, bytes]:
        paths = (path for pattern in _JUDGING_FILES for path in checkout.glob(pattern) if path.is_file())
        return {path.relative_to(checkout).as_posix(): path.read_bytes() for path in paths}

    old, new = read(base), read(proposal)
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
