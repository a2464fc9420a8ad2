"""A results folder goes on under the version of the rules that it began with."""

from referee.api import run_tournament
from referee.game.registry import find_game
from referee.games.strategie.rules.maps import VERSION_1_THREE_MAP
from tests.support.commands import referee
from tests.support.folders import matches, quick_bot, results, tournament

STRATEGIE = find_game("strategie").rules


def test_only_the_built_in_board_of_three_is_version_2():
    own_board = {"mode": "three", "board": VERSION_1_THREE_MAP}
    versions = [STRATEGIE.configure(options).version for options in ({"mode": "three"}, own_board, {})]
    assert versions == [2, 1, 1]
    assert (
        STRATEGIE.configure_version(1, {"mode": "three"}, 3).options == STRATEGIE.configure(own_board).options
    )


def test_a_folder_keeps_its_rules_and_board_until_fresh_deals():
    options = {"mode": "three", "quiet_turns": 1}
    keys = {"game": "strategie", "bots": [quick_bot(name) for name in "abc"], "deals": 1, "seed": None}
    run_tournament(tournament(**keys, options=options | {"board": VERSION_1_THREE_MAP}), "results/cup")
    before, board = matches(), results()["options"]["board"]

    said = referee("run", tournament(**keys | {"deals": 2}, options=options)).stderr
    assert "goes on under version 1 of the Stratégie rules" in said
    assert "Version 2 is newer; to play it, add --fresh-deals" in said
    assert (results()["rules_version"], results()["options"]["board"], matches()[:3]) == (1, board, before)

    assert "is newer" not in referee("run", "cup.toml", "--fresh-deals").stderr
    assert results()["rules_version"] == 2
    assert results()["options"]["board"] != board
    referee("verify", "results/cup")
