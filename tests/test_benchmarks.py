"""The benchmarks that reach inside the referee still run. No test judges their figures."""

import importlib
import pkgutil

import pytest

import benchmarks
from benchmarks import commands, rules, transports


def test_every_benchmark_can_be_imported():
    names = [module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]
    assert all(importlib.import_module(name) for name in names if name != "benchmarks.__main__")
    assert "benchmarks.calibration.printed" in names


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
