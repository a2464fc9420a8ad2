"""The benchmarks that reach inside the referee still run. No test judges their figures."""

import pytest

from benchmarks import commands, rules, transports


@pytest.mark.parametrize("missing", ["FASTCHESS", "RANDOM_MOVER"])
def test_the_comparison_with_fastchess_is_skipped_without_either_path(missing, monkeypatch):
    for name in "FASTCHESS", "RANDOM_MOVER":
        monkeypatch.setenv(name, "" if name == missing else "program")
    (row,) = commands.fastchess_rows()
    assert (row.ours, row.met) == ("skipped: set FASTCHESS and RANDOM_MOVER to their paths", None)


@pytest.mark.parametrize("game", ["epervier", "strategie"])
def test_the_rules_of_each_game_can_be_timed(game):
    assert rules.ours(game, fewest_decisions=1) > 0


def test_the_baselines_replay_one_match_from_each_deal():
    traffic = transports.TrafficLog("benchmarks/bots/racer", deals=3)
    assert [record.result.deal for record in traffic.records] == [1, 2, 3]
    assert len(traffic.turns) == sum(record.result.decisions for record in traffic.records)
    assert traffic.rules_us() > 0
