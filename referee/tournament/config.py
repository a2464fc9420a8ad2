"""A tournament file, read and checked against its game."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from referee.game.contract import Rules
from referee.game.payoffs import RankBy
from referee.inputs.config_files import read_config, validate
from referee.inputs.errors import InputError, located
from referee.inputs.text_files import tidy_name
from referee.inputs.values import one_of
from referee.match.config import MatchConfig
from referee.match.limits import Limits, SandboxSetting
from referee.match.scheduled import BotId
from referee.models.ledger import Budget
from referee.store.tournament_state import ExcludedBot, ScheduleOptions, Seed, SiteOptions, TournamentState
from referee.tournament.book import Book
from referee.tournament.luck import check_can_adjust
from referee.tournament.model_budget import read_budget
from referee.tournament.settings import TournamentSettings


@dataclass(frozen=True)
class Tournament:
    """A tournament file, read and checked.

    Its settings flow one way: from the file's keys, to the values here, to a `TournamentState`. A flag, or
    what a results folder began with, changes these values and never the `settings`.
    """

    label: str
    """What error messages call it."""
    name: str
    base: Path
    """The folder that its paths start from."""
    settings: TournamentSettings
    """The keys as they were written."""
    config: MatchConfig
    schedule: ScheduleOptions
    site: SiteOptions
    budget: Budget
    book: Book | None = None
    """The `openings`, once `with_book` has read them."""

    @classmethod
    def of(cls, settings: TournamentSettings, label: str, name: str, base: Path = Path()) -> "Tournament":
        """Raises `InputError` if the keys do not fit each other, or the game."""
        schedule, config = settings.schedule_options(), settings.config(settings.rules(base))
        rules, rank_by = config.rules, settings.rank_by or config.rules.rank_by
        if settings.opening_plies and not settings.openings:
            raise InputError("opening_plies: cuts the openings, so set openings too")
        if settings.luck_adjusted:
            check_can_adjust(rules)
        if settings.marks and settings.marks.beats and rules.is_cooperative:
            raise InputError("marks: beats: this game is cooperative, so no bot can beat another")
        with located("rank_by: "):
            check_can_rank(rules, rank_by)
        if schedule.reads_results:
            schedule = replace(schedule, decided_by=rank_by)
        site = SiteOptions(settings.site.logs, settings.site.replays, settings.site.analysis_s)
        return cls(label, name, base, settings, config, schedule, site, settings.budget.budget())

    @property
    def rank_by(self) -> RankBy:
        return self.settings.rank_by or self.config.rules.rank_by

    def initial_state(
        self,
        bots: tuple[BotId, ...],
        excluded: tuple[ExcludedBot, ...],
        organiser_bots: Iterable[BotId] = (),
        owners: Mapping[str, int] | None = None,
    ) -> TournamentState:
        """It has no seed yet, since that may come from the results folder.

        `organiser_bots` and `owners` are for the marks: see `Marking`.
        """
        settings = self.settings
        if settings.openings and self.book is None:
            raise InputError("openings: an arena cannot play from openings")
        no_seed = Seed("", drawn=False)
        return TournamentState(
            self.name,
            self.config,
            self.schedule,
            bots,
            no_seed,
            excluded,
            settings.language,
            self.site,
            luck_adjusted=settings.luck_adjusted,
            rank_by=settings.rank_by,
            marking=settings.marks.marking(organiser_bots, owners or {}) if settings.marks else None,
        )

    def under_rules_version(self, version: int) -> "Tournament":
        with located(f"{self.label}: "):
            rules = self.settings.rules(self.base, version)
        return replace(self, config=replace(self.config, rules=rules))

    def with_limits(self, **changes: Any) -> "Tournament":
        return replace(self, config=replace(self.config, limits=replace(self.config.limits, **changes)))

    def with_default_cpu_limits(self, defaults: Limits) -> "Tournament":
        """The tournament with those CPU limits, except for any that its file sets."""
        unset = {"cores", "pause_outside_turn"} - self.settings.limits.model_fields_set
        return self.with_limits(**{key: getattr(defaults, key) for key in unset})

    def with_budget(self, tokens: int | None, cost: float | None) -> "Tournament":
        """Each limit that is given takes the place of the file's."""
        written = self.settings.budget
        limits = {
            "tokens": written.tokens if tokens is None else tokens,
            "cost": written.cost if cost is None else cost,
        }
        return replace(self, budget=read_budget({"budget": limits}))

    def without_public_logs(self) -> "Tournament":
        return replace(self, site=self.site._replace(logs=False))


def load_tournament(
    given: str | os.PathLike[str] | Mapping[str, object], sandbox: str | None = None
) -> Tournament:
    """From a tournament file's path or from its keys. `sandbox` takes the place of the file's setting."""
    path = None if isinstance(given, Mapping) else Path(given)
    label, default_name, base = (
        (str(path), path.stem, path.parent) if path else ("config", "tournament", Path())
    )
    with located(f"{label}: "):
        if isinstance(given, Mapping):
            settings = validate(TournamentSettings, given)
        else:
            settings = read_config(Path(given), TournamentSettings)
        tournament = Tournament.of(settings, label, tidy_name(settings.name or default_name), base)
    if sandbox is None:
        return tournament
    with located("sandbox: "):
        return tournament.with_limits(sandbox=one_of(sandbox, get_args(SandboxSetting)))


def check_can_rank(rules: Rules, rank_by: RankBy) -> None:
    if rank_by == "payoff" and rules.payoffs is None:
        raise InputError(f"{rules.label} has no payoffs, so its bots can be ranked only by wins")
