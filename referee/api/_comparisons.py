"""Testing whether one bot is stronger than another."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from referee.api._arguments import MatchKeys, StrPath, check_jobs, check_number, print_notice
from referee.api._bots import GivenBot, bot_texts
from referee.api._signatures import checked
from referee.inputs.errors import InputError
from referee.report.caveats import PUBLIC_DICE, describe_caveats
from referee.report.outputs import publish_on_cores
from referee.report.terminal.comparison import describe_outcome, describe_progress, describe_verdict
from referee.runtime.event_loop import run_to_completion
from referee.store.tournament_state import FolderKind
from referee.tournament.compare import (
    checked_model,
    comparison_book,
    comparison_tournament,
    folder_for_paid_matches,
    play_until_verdict,
)
from referee.tournament.entries import named_entries
from referee.tournament.opening import Run
from referee.tournament.pairs import checked_measure, measured_by
from referee.tournament.run import RunOptions, as_it_began, draft_state, with_seed
from referee.tournament.sequential_test import SequentialTest

_MOST_ELO = 1000


class Comparison:
    """The outcome of `compare_bots`."""

    def __init__(self, test: SequentialTest) -> None:
        self._test = test
        self.verdict: str = test.verdict or "inconclusive"
        """`pass`, `fail` or `inconclusive`."""
        self.conclusion: str = describe_verdict(test)
        """The verdict in one sentence."""
        self.elo: float = test.elo.value
        """The new bot's lead. After a clean sweep it is only a bound, and `elo_bound` says which."""
        self.elo_bound: str | None = test.elo.bound
        """`lower` if the new bot won every match, `upper` if it lost every one, and otherwise None."""
        self.elo_margin: float | None = test.elo_margin
        """Half the width of the lead's 95% interval, or None after a sweep or too few pairs."""
        self.pairs: int = test.pairs

    def to_json(self) -> dict[str, Any]:
        """What `referee compare --json` prints."""
        return self._test.to_json()

    def show(self) -> None:
        """Print the outcome, as `referee compare` does."""
        print(describe_outcome(self._test))

    def __repr__(self) -> str:
        return f"<Comparison {self.verdict}: {self.conclusion}>"


@checked
def compare_bots(
    new: GivenBot,
    old: GivenBot,
    *,
    game: str = "epervier",
    by: str | None = None,
    elo0: float = 0.0,
    elo1: float = 20.0,
    model: str = "logistic",
    max_pairs: int = 20_000,
    seed: int | str | None = None,
    start: StrPath | None = None,
    plies: int | None = None,
    out: StrPath | None = None,
    jobs: int | None = None,
    on_notice: Callable[[str], None] = print_notice,
    **keys: Unpack[MatchKeys],
) -> Comparison:
    """Play until it is clear whether `new` is stronger than `old`, as `referee compare` does.

    A lead of `elo0` should fail, and a lead of `elo1` should pass. `model` is their unit: "logistic" or
    "normalized". The matches are kept only if `out` names a results folder.
    `by` is "wins", "payoff" or "points", and by default what the game is played for.
    `start` and `plies` are what `--from` and `--plies` take. `keys` are those of a
    tournament file.
    """
    check_jobs(jobs)
    check_number("max_pairs", max_pairs, 1, 10**18)
    for name, elo in ("elo0", elo0), ("elo1", elo1):
        if abs(elo) > _MOST_ELO:
            raise InputError(f"{name}: must be from -{_MOST_ELO} to {_MOST_ELO}, not {elo:g}")
    if not elo0 < elo1:
        raise InputError(f"--elo1: must be above --elo0, which is {elo0:g}")
    if plies is not None:
        check_number("plies", plies, 1, 10**18)
        if not start:
            raise InputError("--plies: cuts the openings of --from, so give that too")
    book = comparison_book(os.fspath(start), game, keys, plies, on_notice) if start else None
    tournament = comparison_tournament(
        game, seed, {**keys, "options": book.checked[0].rules.options} if book else keys
    )
    measure = checked_measure(by or tournament.rank_by, tournament.config.rules)
    elo_model = checked_model(model, measure, (elo0, elo1))
    entries = named_entries(bot_texts([new, old]), tournament.config.rules.name)
    options = RunOptions(jobs, notify=on_notice)
    if entries.models and not out:
        out = folder_for_paid_matches(tournament, entries, seed, start)
        on_notice(
            f"A model's matches are paid for, so they are kept in {out}. Give --out for another folder."
        )
    with tempfile.TemporaryDirectory() as scratch:
        run = run_to_completion(Run(tournament, entries, Path(out or scratch), options).build())
        entries = run.entries
        if entries.excluded:
            raise InputError(*(f"{excluded.bot}: {excluded.cause}" for excluded in entries.excluded))
        with run.open_store() as store:
            tournament = as_it_began(tournament, store, on_notice)
            state = replace(draft_state(tournament, entries), kind=FolderKind.COMPARISON)
            state = with_seed(measured_by(measure, state), store, tournament.settings.seed, fresh=False)
            openings = book.drawn(tournament.config, state.seed.value) if book else None
            names = entries.bots[0].name, entries.bots[1].name
            test = SequentialTest(state.config.rules, names, measure, elo0, elo1, max_pairs, elo_model)

            async def play() -> None:
                async with replace(run, tournament=tournament).start() as workers:
                    runner = workers.runner(store, options)
                    if stop := await play_until_verdict(
                        test, state, runner, jobs, lambda: on_notice(describe_progress(test)), openings
                    ):
                        on_notice(str(stop))

            run_to_completion(play())
            if out:
                publish_on_cores(store, jobs)
    for caveat in describe_caveats(test.tally.counts.unsandboxed, test.tally.counts.stalled):
        on_notice(caveat)
    if not state.seed.drawn:
        on_notice(PUBLIC_DICE)
    return Comparison(test)
