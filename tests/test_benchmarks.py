"""The benchmarks that reach inside the referee still run. No test judges their figures."""

import importlib
import pkgutil

import pytest

import benchmarks
from benchmarks import fastchess
from tests.support.engines import needs_engines


def test_every_benchmark_can_be_imported():
    names = [module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]
    assert all(importlib.import_module(name) for name in names if name != "benchmarks.__main__")
    assert "benchmarks.calibration.printed" in names


@pytest.mark.parametrize("missing", ["FASTCHESS", "RANDOM_MOVER"])
def test_the_comparison_with_fastchess_is_skipped_without_either_path(missing, monkeypatch):
    for name in "FASTCHESS", "RANDOM_MOVER":
        monkeypatch.setenv(name, "" if name == missing else __file__)
    (row,) = fastchess.instant_move_rows()
    assert (row.ours, row.met) == ("skipped: set FASTCHESS and RANDOM_MOVER to their paths", None)


@pytest.mark.long
@needs_engines("stockfish")
def test_our_side_of_that_comparison_counts_its_moves():
    games = fastchess.ours("stockfish", games=2, jobs=1, settings=",depth=1")
    assert (games.moves > 10, games.losses_on_time) == (True, 0)
