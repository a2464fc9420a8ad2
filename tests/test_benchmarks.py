"""A benchmark that needs a program from elsewhere says so when it lacks it."""

import pytest

from benchmarks import commands


@pytest.mark.parametrize("missing", ["FASTCHESS", "RANDOM_MOVER"])
def test_the_comparison_with_fastchess_is_skipped_without_either_path(missing, monkeypatch):
    for name in "FASTCHESS", "RANDOM_MOVER":
        monkeypatch.setenv(name, "" if name == missing else "program")
    (row,) = commands.fastchess_rows()
    assert (row.ours, row.met) == ("skipped: set FASTCHESS and RANDOM_MOVER to their paths", None)
