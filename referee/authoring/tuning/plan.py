"""What a tuning run is to do, and the folder that belongs to it."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from referee.build.manifest import MANIFEST
from referee.build.model_settings import MODEL_KIND
from referee.build.sources import Source, named_source
from referee.game.contract import Json, Rules
from referee.game.evaluator import Evaluator
from referee.game.registry import find_game
from referee.inputs.config_files import validate
from referee.inputs.errors import InputError
from referee.match.limits import Limits
from referee.stats import spsa
from referee.stats.spsa import Range
from referee.store.database import DATABASE
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries
from referee.tournament.pairs import Measure, checked_measure
from referee.tournament.run import Notify, keep_cpu_limits
from referee.tournament.settings import TournamentSettings

RESULTS = Path("results")

_UNLIMITED_CPU = Limits(cores=0, pause_outside_turn=False)  # the defaults of release 0.2.0
_SETTINGS = "tuning"
# What each stored setting is called in a message. No key may change.
_SETTING_NAMES = {
    "name": "the bot's name",
    "bot": "the bot",
    "parameters": "the starting values or their ranges",
    "match": "the game or the match flags",
    "pairs": "--pairs",
    "seed": "--seed",
    "method": "--by or the referee's way of tuning",
}


@dataclass(frozen=True)
class Plan:
    """A bot, the matches that it is to play, and how many pairs of them."""

    bot: str
    """As it was typed."""
    source: Source
    tournament: Tournament
    pairs: int
    by: Measure
    whole_numbers: tuple[str, ...]
    """The parameters that are given only whole values."""

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def ranges(self) -> dict[str, Range]:
        """The parameters to tune, which are those that have more than one value."""
        declared = self.source.manifest.parameters
        return {
            name: Range(float(it.min), float(it.max), name in self.whole_numbers)
            for name, it in declared.items()
            if it.min < it.max
        }

    def entries(self, names: Collection[str]) -> Entries:
        """The bot, entered once under each of the names."""

        def find_again() -> Entries:
            return replace(self, source=named_source(self.bot, self.tournament.config.rules.name)).entries(
                names
            )

        return Entries({name: replace(self.source, name=name) for name in names}, find_again=find_again)

    def check_is_outside_the_bot(self, out: Path) -> None:
        """Files that are written among the bot's own would change it, so the run could never go on."""
        assert self.source.folder is not None
        bot, place = self.source.folder.resolve(), out.resolve()
        if place.is_relative_to(bot) and not place.is_relative_to(bot / RESULTS):
            raise InputError(
                f"{out}: is inside the bot's folder, so it would become part of the bot; "
                f"give an --out elsewhere, or in the bot's {RESULTS}/"
            )

    def settings(self, bot_hash: str) -> Json:
        """All that must stay the same for a run to go on."""
        start = self.source.parameters
        return {
            "name": self.name,
            "bot": bot_hash,
            "parameters": [[name, start[name], it.low, it.high] for name, it in self.ranges.items()],
            "match": self.tournament.config.digest.hex(),
            "pairs": self.pairs,
            "seed": self.tournament.settings.seed,
            "method": self._method,
        }

    @property
    def _method(self) -> list[object]:
        measure: int | str | None = None if self.by == "wins" else self.by
        if self.by == "points":
            measure = find_game(self.tournament.config.rules.name).load_evaluator().version
        return [spsa.VERSION, measure, *self.whole_numbers]

    @property
    def _without_whole_numbers(self) -> "Plan":
        """The plan as release 0.2.0 made it, which tuned every parameter as a real number."""
        return replace(self, whole_numbers=())

    def as_begun(self, store: Store, notify: Notify) -> "Plan":
        """The plan with the method and the CPU limits that the folder's matches were played by."""
        plan, settings = self, store.metadata(_SETTINGS)
        if earlier := TournamentState.find(store):
            tournament = keep_cpu_limits(self.tournament, earlier.config.limits, store.folder, notify)
            plan = replace(self, tournament=tournament)
        if settings and settings.get("method") == plan._without_whole_numbers._method:
            return plan._without_whole_numbers
        return plan

    def default_folder(self, bot_hash: str) -> Path:
        """Its name has a hash of the settings, so the same command goes on and any other starts afresh."""
        unlimited = replace(self, tournament=self.tournament.with_default_cpu_limits(_UNLIMITED_CPU))
        for earlier in self._without_whole_numbers, unlimited._without_whole_numbers:
            folder = earlier._hashed_folder(bot_hash)
            if (folder / DATABASE).exists():
                return folder
        return self._hashed_folder(bot_hash)

    def _hashed_folder(self, bot_hash: str) -> Path:
        digest = sha256(json.dumps(self.settings(bot_hash), sort_keys=True).encode()).hexdigest()
        return RESULTS / f"tune-{re.sub(r'[^A-Za-z0-9_]+', '-', self.name)[:40].strip('-')}-{digest[:8]}"

    def claim(self, store: Store, bot_hash: str) -> None:
        """Store the settings, or check that they are those that the folder began with."""
        settings, earlier = self.settings(bot_hash), store.metadata(_SETTINGS)
        if earlier is None:
            store.set_metadata(_SETTINGS, settings)
        elif changed := [name for key, name in _SETTING_NAMES.items() if earlier.get(key) != settings[key]]:
            raise InputError(
                f"{store.folder}: holds a tuning run that cannot go on after a change in "
                f"{' and '.join(changed)}; undo the change, or give another --out"
            )


def make_plan(
    bot: str, game: str, by: str | None, pairs: int, seed: int | str | None, keys: Mapping[str, object]
) -> Plan:
    """`keys` are those of a tournament file. Raises `InputError` if there is nothing to tune."""
    settings = validate(TournamentSettings, {**keys, "game": game, "seed": seed})
    tournament = Tournament.of(settings, "tune", "Tuning")
    rules = tournament.config.rules
    if (sides := max(rules.sides)) != 2:
        raise InputError(f"tune needs a mode with two sides, and this one has {sides}; choose one with -o")
    measure = checked_measure(by or _usual_measure(rules), rules)
    source = named_source(bot, rules.name)
    source.check_plays(rules.name)
    plan = Plan(bot, source, tournament, pairs, measure, _whole_numbers(source))
    if source.kind == MODEL_KIND:
        raise InputError(
            f"{source.name} is a language model, and has no parameters to tune; use `referee compare`"
        )
    if source.folder is None and source.manifest.is_engine:
        raise InputError(
            f"{source.name} has no parameters to tune. Give it a folder with this {MANIFEST}, and name the "
            f'options to tune:\nrun = {json.dumps(source.manifest.run)}\ntransport = "{source.transport}"\n'
            '[parameters]\n"King Safety" = { value = 100, min = 0, max = 400 }'
        )
    if source.folder is None:
        raise InputError(f"{source.name} is built in, and has no parameters to tune")
    if not source.parameters:
        raise InputError(
            f"{source.name} has no parameters to tune. Declare them at the end of its {MANIFEST}, and read "
            "them from match_start.parameters:\n[parameters]\nrisk = { value = 1.0, min = 0.0, max = 2.0 }"
        )
    if not plan.ranges:
        raise InputError(f"{source.name} has nothing to tune, since each parameter's min equals its max")
    return plan


def _whole_numbers(source: Source) -> tuple[str, ...]:
    """A variant that starts from a fraction shows that the bot takes fractions there."""
    start = source.parameters
    return tuple(
        name
        for name, declared in source.manifest.parameters.items()
        if declared.is_whole and declared.min < declared.max and start[name].is_integer()
    )


def _usual_measure(rules: Rules) -> Measure:
    """Points tell close bots apart sooner than wins, where the game's evaluator can take the luck out."""
    game = find_game(rules.name)
    if rules.rank_by == "payoff" or game.evaluator is None:
        return rules.rank_by
    measures_luck = type(game.load_evaluator()).outcome_values is not Evaluator.outcome_values
    return "points" if measures_luck else "wins"
