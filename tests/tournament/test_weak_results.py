"""Results that say less than they seem to: matches that all forfeit, and those with no sandbox or a stall."""

from dataclasses import replace
from pathlib import Path

import pytest

from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.record_file import read_record, write_record
from referee.store.stored_match import pack
from referee.tournament.pairs import Pair
from referee.tournament.sequential_test import SequentialTest
from referee.tournament.standings import titles
from tests.support.commands import referee
from tests.support.folders import quick_bot, results, tournament
from tests.support.matches import play_out, scheduled_match
from tests.support.played import played


def nobody_starts(game):
    match = Match(scheduled_match(game))
    for seat in match.seats:
        match.fault_start(seat, Violation.of(FaultCode.NO_HELLO, allowed_ms=1))
    play_out(match)
    return match


@pytest.mark.parametrize("game", ["epervier", "strategie"])
def test_a_match_that_all_forfeit_together_is_lost_by_all(game):
    record = read_record(write_record(nobody_starts(game).record()))
    assert record.result.ranks == (2, 2)
    test = SequentialTest(record.scheduled.config.rules, record.result.bots, "wins", 0, 20, max_pairs=1)
    test.add(Pair((record.result, record.result), [0, 0]))
    assert [(row.matches, row.score) for row in test.tally.rows.values()] == [(2, 0), (2, 0)]
    assert not any(titles(test.tally).values())
    assert (test.verdict, test.pairs) == ("inconclusive", 0)


def outputs():
    return [Path("results/cup", name).read_text() for name in ("summary.md", "site/index.html")]


def test_every_output_says_that_matches_ran_without_a_sandbox():
    cup = tournament(bots=[quick_bot("a"), quick_bot("b")], deals=1, options={"max_turns": 1}, sandbox="off")
    assert all("without a sandbox" in text for text in (referee("run", cup).stdout, *outputs()))
    assert results()["unsandboxed_matches"] == 2
    assert not any("stalled" in text for text in outputs())


def test_every_output_says_that_the_referee_stalled(monkeypatch):
    def pack_stalled(record):
        return pack(replace(record, result=replace(record.result, containment={"stalled": True})))

    monkeypatch.setattr("tests.support.played.pack", pack_stalled)
    played(["a", "b"], deals=1, options={"max_turns": 1})
    assert all("referee stalled" in text for text in (referee("report", "results/cup").stdout, *outputs()))
    assert not any("without a sandbox" in text for text in outputs())


def test_every_output_says_that_a_written_seed_makes_the_dice_public():
    keys = {"bots": [quick_bot("a"), quick_bot("b")], "deals": 1, "options": {"max_turns": 1}}
    assert all("public dice" in text for text in (referee("run", tournament(**keys)).stdout, *outputs()))
    drawn = referee("run", tournament(seed=None, **keys)).stdout
    assert not any("public dice" in text for text in (drawn, *outputs()))
