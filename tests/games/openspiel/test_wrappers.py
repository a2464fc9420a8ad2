"""The games that hold another game, and the example tournament that plays one."""

import json
import runpy
import tomllib
from collections import Counter

import pytest

from referee.authoring.conformance import run_tests
from referee.game.contract import OMNISCIENT
from referee.inputs.errors import InputError
from referee.sdk import play_match
from tests.games.openspiel.test_rules import after, rules_of
from tests.support.commands import ROOT, referee, referee_json

EXAMPLE = ROOT / "tournaments/prisoners_dilemma.toml"


def test_a_repeated_game_shows_the_last_rounds_and_adds_up_the_returns():
    start = rules_of("repeated_game", stage_game="matrix_pd", num_repetitions=3, recall=2).start()
    state = after(start, "Cooperate", "Defect", "Defect", "Defect", "Cooperate")
    assert state.observe(2).view["text"] == "Defect Defect Cooperate Defect "
    assert after(state, "Cooperate").outcome().payoffs == [0 + 1 + 5, 10 + 1 + 5]


def test_the_whole_state_of_a_repeated_game_has_its_last_ten_rounds():
    state = after(rules_of("repeated_game").start(), *["Paper", "Rock"] * 30)
    lines = state.observe(OMNISCIENT).view["text"].splitlines()
    assert (lines[0], lines[-1]) == ("Round 20:", "Total Returns: 30 -30 ")


def test_three_in_a_row_loses_misere_tic_tac_toe():
    state = after(rules_of("misere").start(), "x(0,0)", "o(1,0)", "x(0,1)", "o(1,1)", "x(0,2)")
    assert state.outcome().ranks == [2, 1]


@pytest.mark.parametrize(
    ("stage_game", "seats"),
    [
        ("blotto(coins=4, players=3)", None),
        ("openspiel:Blotto(coins=4)", 3),
        ({"name": "blotto", "coins": 4}, 3),
    ],
)
def test_an_inner_game_has_parameters_and_seats(stage_game, seats):
    rules = rules_of("repeated_game", seats, stage_game=stage_game)
    assert rules.options["stage_game"] == {"name": "blotto", "coins": 4, "fields": 3}
    assert (rules.seats, rules.game.num_players()) == (3, 3)


def test_a_match_with_an_inner_game_from_the_command_line_verifies():
    options = "-o", "stage_game=blotto(coins=3,fields=2)", "-o", "num_repetitions=5"
    result = referee_json(
        "match", "openspiel:repeated_game", "random", "random", *options, "--record", "m.json"
    )
    assert (result["decisions"], sum(result["payoffs"])) == (10, 0)
    referee("verify", "m.json")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("repeated_game", {"num_repetitions": 5}),
        ("repeated_poker", {"max_num_hands": 2}),
        ("misere", {"game": "kuhn_poker"}),
        ("zerosum", {"game": "repeated_game(stage_game=matrix_pd,num_repetitions=3)"}),
    ],
)
def test_a_wrapper_keeps_the_contract(name, options):
    assert [step for step in run_tests(rules_of(name, **options)) if step.problem] == []


def test_an_inner_game_keeps_its_secrets():
    rules = rules_of("misere", game="dark_chess")
    assert rules.has_secrets
    assert "Qh5" in after(rules.start(), "e4", "f6").moves()


@pytest.mark.parametrize(
    ("name", "options", "problem"),
    [
        ("repeated_game", {"stage_game": "matrix_rsp"}, "did you mean openspiel:matrix_rps?"),
        ("repeated_game", {"stage_game": "chess"}, "chess cannot be repeated"),
        ("repeated_game", {"stage_game": "oshi_zumo"}, "OpenSpiel cannot play repeated_game"),
        ("repeated_game", {"stage_game": "blotto(coins=5"}, "must be a game, such as"),
        ("repeated_game", {"stage_game": {"coins": 5}}, "must be a game, such as"),
        ("repeated_game", {"stage_game": "blotto(coins=few)"}, "must be a value like 10"),
        ("repeated_game", {"num_repetitions": 0}, "must be 1 or more"),
        ("misere", {"game": "tarok"}, "draws its own random numbers"),
        ("misere", {"game": "efg_game(filename=rules.efg)"}, "reads its rules from a file"),
        ("misere", {"game": "bargaining(instances_file=deals.txt)"}, "it names a file"),
        ("misere", {"game": "backgammon(hyper_backgammon=true)"}, "scores every such match as a draw"),
        ("misere", {"game": "misere(game=misere(game=misere()))"}, "inside 3 others at most"),
        ("zerosum", {"game": "hanabi"}, "would always pay them 0"),
        ("repeated_poker", {"universal_poker_game_string": "kuhn_poker"}, "must be universal_poker"),
        (
            "repeated_poker",
            {"universal_poker_game_string": {"name": "universal_poker", "blind": "1 2,calcOddsNumSims=9"}},
            "cannot hold a comma",
        ),
    ],
)
def test_a_bad_inner_game_is_refused_with_the_reason(name, options, problem):
    with pytest.raises(InputError) as raised:
        rules_of(name, **options)
    assert problem in str(raised.value)


def test_the_prisoners_play_as_their_names_say():
    prisoner = runpy.run_path(str(ROOT / "examples/prisoners_dilemma/bot.py"))["Prisoner"]
    example = tomllib.loads(EXAMPLE.read_text(encoding="utf-8"))
    against_defector = {}
    for strategy in [entry["args"] for entry in example["bots"] if entry != "random"]:
        bots = [prisoner("always-defect"), prisoner(strategy)]
        against_defector[strategy] = play_match(example["game"], bots, options=example["options"]).details
    assert {strategy: details["returns"] for strategy, details in against_defector.items()} == {
        "always-cooperate": [1000, 0],
        "always-defect": [100, 100],
        "grim-trigger": [109, 99],
        "tit-for-tat": [109, 99],
        "tit-for-two-tats": [118, 98],
        "win-stay-lose-shift": [550, 50],
    }


@pytest.mark.long
def test_always_defect_never_loses_a_match_of_the_example_and_does_not_earn_the_most(tmp_path):
    referee("run", EXAMPLE, "--out", tmp_path / "out")
    referee("verify", tmp_path / "out")
    earned = Counter()
    for line in (tmp_path / "out/matches.jsonl").read_text().splitlines():
        match = json.loads(line)
        earned.update(dict(zip(match["bots"], match["payoffs"], strict=True)))
        assert dict(zip(match["bots"], match["ranks"], strict=True)).get("always-defect", 1) == 1
    assert earned["always-defect"] < min(earned["tit-for-tat"], earned["grim-trigger"])
