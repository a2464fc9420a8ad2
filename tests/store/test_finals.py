import shutil
from pathlib import Path

from referee.store.arena_state import ArenaState
from referee.store.finals import copy_latest_final
from referee.store.opening import open_store
from tests.support.commands import ROOT


def test_a_final_that_was_copied_before_it_was_published_is_copied_again():
    final = Path(shutil.copytree(ROOT / "tests/stored/version-1/epervier", "arena/finals/2"))
    with open_store(final) as store:
        ArenaState(store).set_final_number(2)
    copy_latest_final(Path("arena"))
    for name in "results.json", "grades.csv":
        (final / name).write_text("published")
    copy_latest_final(Path("arena"))
    assert Path("arena/final/results.json").read_text() == "published"
