"""One match: playing it, or opening its record."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TextIO, Unpack

from referee.api._arguments import MatchKeys, StrPath, print_notice
from referee.api._bots import GivenBot, bot_texts
from referee.api._match_records import MatchRecord
from referee.api._signatures import checked
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.config import MatchConfig
from referee.models.ledger import Ledger
from referee.report.caveats import describe_caveats
from referee.runtime.event_loop import run_to_completion
from referee.runtime.sandbox import this_system
from referee.runtime.sandbox_check import check_sandbox
from referee.tournament.held_threads_notice import HeldThreadsNotice
from referee.tournament.model_budget import read_budget
from referee.tournament.players import config_for_players, configs_from, find_players
from referee.tournament.single_match import SingleMatch


@checked
def play_match(
    game: str,
    bots: Sequence[GivenBot],
    *,
    seed: int | str | None = None,
    in_order: bool = False,
    start: StrPath | None = None,
    traffic: TextIO | None = None,
    on_notice: Callable[[str], None] = print_notice,
    **keys: Unpack[MatchKeys],
) -> MatchRecord:
    """Play one match between bot processes, as `referee match` does.

    `bots` are built-in names, folders, zips, variants, or SDK bots. With `in_order` they are seated as
    listed, with no seating roll. `start` is what `--from` takes, and must name one position. Every message is
    written to `traffic`. `keys` are those of a tournament file.
    """
    matches = prepare_matches(game, bots, seed, in_order, start, traffic, on_notice, keys)
    if len(matches) > 1:
        raise InputError(f"start: names {len(matches)} positions, and a match begins at one")
    return matches[0]()


def prepare_matches(
    game: str,
    bots: Sequence[GivenBot],
    seed: int | str | None,
    in_order: bool,
    start: StrPath | None,
    traffic: TextIO | None,
    on_notice: Callable[[str], None],
    keys: MatchKeys,
    trusts_last_trial: bool = False,
) -> list[Callable[[], MatchRecord]]:
    """A function that plays the match, or one for each position that `start` names.

    With `trusts_last_trial` the sandbox is not tried again, which would take a tenth of a quick match's time.
    """
    if trusts_last_trial:
        this_system().trusts_last_trial = True
    players = find_players(bot_texts(bots), game, on_notice, keys)
    if start:
        configs = configs_from(os.fspath(start), game, players, keys, on_notice)
    else:
        configs = [config_for_players(game, players, keys)]
    check_sandbox(configs[0].limits, players, on_notice)
    used_seed = dice.draw_seed() if seed in (None, "") else str(seed)

    held_threads, ledger = HeldThreadsNotice(on_notice), Ledger(read_budget(keys))

    def play(config: MatchConfig) -> MatchRecord:
        single = SingleMatch(config, traffic, ledger=ledger, notify=on_notice)
        record = run_to_completion(single.play(players, used_seed, in_order))
        if record.result.was_stalled:
            on_notice(*describe_caveats(unsandboxed=0, stalled=1))
        held_threads.tell(record.held_bots)
        return MatchRecord(record, used_seed)

    return [partial(play, config) for config in configs]


@checked
def open_record(path: StrPath) -> MatchRecord:
    """Read a record's file, and verify it."""
    from referee.store.record_lookup import load_record

    return MatchRecord(load_record(Path(path)))
