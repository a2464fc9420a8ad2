"""Testing a bot against the protocol, or on given positions."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from referee.api._arguments import MatchKeys, StrPath, ignore, print_notice
from referee.api._bots import GivenBot, bot_text
from referee.api._signatures import checked
from referee.authoring.check import check_bot, games_to_check
from referee.authoring.check_steps import CheckStep, describe_step
from referee.build.model_settings import MODEL_KIND
from referee.build.sources import Source, named_source
from referee.inputs.errors import InputError
from referee.inputs.text import count
from referee.runtime.event_loop import run_to_completion
from referee.runtime.sandbox_check import check_sandbox
from referee.tournament.match_settings import config_under, read_match_config


@dataclass(frozen=True)
class CheckedStep:
    """One step of a check, or one position."""

    name: str
    problem: str
    """Empty if the step passed."""
    cause: str
    """The likely cause of the problem, if one is known."""
    stderr: str


@dataclass(frozen=True)
class CheckResult:
    """What `check` found."""

    passed: bool
    conclusion: str
    """The result in one sentence."""
    steps: tuple[CheckedStep, ...]


@checked
def check(
    bot: GivenBot,
    *,
    game: str | None = None,
    positions: StrPath | None = None,
    on_step: Callable[[str], None] = ignore,
    on_notice: Callable[[str], None] = print_notice,
    **keys: Unpack[MatchKeys],
) -> CheckResult:
    """Test that a bot builds, starts and follows the protocol, as `referee check` does.

    With `positions`, it is asked for a move in each position of that file instead. `on_step` is given the
    text of each step as it ends. `keys` are those of a tournament file.
    """
    source = named_source(bot_text(bot), game)
    source.warn_of_hidden_differences(on_notice)
    steps: list[CheckedStep] = []

    def add(step: CheckStep) -> None:
        steps.append(CheckedStep(str(step.name), str(step.problem), str(step.cause), step.stderr))
        on_step(describe_step(len(steps), step))

    if positions:
        _check_positions(source, os.fspath(positions), game, keys, add, on_notice)
    elif source.kind == MODEL_KIND:
        raise InputError(
            f"{source.name}: a language model can be checked only on --positions; or play it a match"
        )
    else:
        games = games_to_check(source, game)
        config = read_match_config(games[0], None, keys)
        source.check_suits(config.rules)
        source = source.under_clock(keys.get("clock", {}))
        check_sandbox(config.limits, [source], on_notice)
        run_to_completion(check_bot(source, games, config, add))
    good = sum(not step.problem for step in steps)
    passed = good == len(steps)
    if positions:
        conclusion = f"The bot plays an accepted move in {good:,} of {count(len(steps), 'position')}."
    else:
        conclusion = "The bot is ready to play." if passed else "The bot failed the check."
    return CheckResult(passed, conclusion, tuple(steps))


def _check_positions(
    source: Source,
    typed: str,
    game: str | None,
    keys: MatchKeys,
    on_step: Callable[[CheckStep], None],
    notify: Callable[[str], None],
) -> None:
    from referee.authoring.check_positions import check_positions  # only this check needs the store
    from referee.tournament.single_match import SingleMatch
    from referee.tournament.starts import read_starts, starts_that_fit

    starts = read_starts(typed, keys.get("options", {}), notify, game)
    if game:
        starts = starts_that_fit(starts, game, lambda rules: True, "", notify)
    config = config_under(starts[0].rules, keys)
    source = source.under_clock(keys.get("clock", {}))
    check_sandbox(config.limits, [source], notify)
    run_to_completion(check_positions(source, starts, SingleMatch(config, secrets=(Path(typed),)), on_step))
