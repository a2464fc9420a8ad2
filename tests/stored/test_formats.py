"""What users stored with format version 1 opens whole. The files beside this one are never made again."""

import shutil
from pathlib import Path

import pytest

from referee.match.replay import is_part_of
from tests.support.commands import referee
from tests.support.folders import matches, results, stored


@pytest.fixture(autouse=True)
def version_1():
    shutil.copytree(Path(__file__).with_name("version-1"), ".", dirs_exist_ok=True)


@pytest.mark.parametrize("game", ["epervier", "strategie"])
def test_a_results_folder_verifies_and_its_tournament_has_nothing_left_to_play(game):
    before, standings = (matches(game), stored(game)), results(game)["standings"]
    referee("verify", game)
    referee("run", f"{game}.toml", "--out", game)
    assert is_part_of(before[0], matches(game))
    assert stored(game) == before[1]
    assert is_part_of(standings, results(game)["standings"])  # a later release may add keys
    assert any(match["faults"] for match in before[0])


def test_a_record_verifies():
    assert "verified 1 match" in referee("verify", "record.json").stdout
