"""Each game says truly what it can pay, and whether it is played for that or for wins."""

from collections import deque

import pytest

from referee.authoring.conformance import payoffs_are_as_declared
from referee.game.payoffs import Payoffs
from referee.game.registry import find_game
from referee.games.openspiel.catalogue import playable_names
from referee.games.openspiel.state import random_match
from referee.games.openspiel.wrappers import WRAPPERS
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from tests.games.openspiel.test_rules import rules_of
from tests.support.matches import play_out, scheduled_match

PAYOFF_GAMES = """
    bargaining battleship bridge coin_game colored_trails coop_box_pushing crazy_eights cribbage dou_dizhu
    euchre first_sealed_auction gin_rummy hanabi hearts kuhn_poker laser_tag leduc_poker lewis_signaling
    matching_pennies_3p matrix_bos matrix_brps matrix_cd matrix_coordination matrix_pd matrix_sh
    matrix_shapleys_game oh_hell repeated_game repeated_leduc_poker repeated_poker sheriff skat snake spades
    tiny_bridge_2p tiny_bridge_4p tiny_hanabi trade_comm universal_poker zerosum
"""
COOPERATIVE_GAMES = """
    coop_box_pushing hanabi lewis_signaling matrix_coordination tiny_bridge_2p tiny_hanabi trade_comm
"""
NOT_WITH_DEFAULTS = {"snake": [3], "tiny_hanabi": [3, 4], "universal_poker": [3, 4]}
"""The numbers of seats that these games declare, and cannot be played with under their default options."""
SMALL_GIN = {"num_ranks": 5, "num_suits": 2, "hand_size": 3}
LIMIT_POKER = "universal_poker(betting=limit,raiseSize=100 200,maxRaises=1 1)"


def test_the_games_that_are_played_for_a_payoff_and_those_that_are_cooperative():
    games = {name: rules_of(name) for name in playable_names()}
    assert [name for name, rules in games.items() if rules.rank_by == "payoff"] == PAYOFF_GAMES.split()
    assert [name for name, rules in games.items() if rules.is_cooperative] == COOPERATIVE_GAMES.split()


@pytest.mark.parametrize(
    ("name", "seats", "options", "rank_by", "lowest", "highest"),
    [
        ("backgammon", 2, {}, "wins", -1, 1),
        ("backgammon", 2, {"scoring_type": "enable_gammons"}, "payoff", -2, 2),
        ("quoridor", 3, {}, "wins", -0.5, 1),
        ("maedn", 2, {}, "wins", -1, 1),
        ("skat", 3, {}, "payoff", -0.5, 0.5),
        ("hearts", 4, {}, "payoff", 0, 26),
        ("goofspiel", 2, {"returns_type": "point_difference", "num_cards": 2}, "payoff", -1.5, 1.5),
        ("cribbage", 2, {"winner_bonus_reward": 5000}, "payoff", -5000, 5178),
        ("gin_rummy", 2, SMALL_GIN | {"undercut_bonus": 300}, "payoff", -310, 310),
        ("misere", 2, {"game": "matrix_pd"}, "payoff", -10, 0),
        ("zerosum", 2, {}, "payoff", -5, 5),
        ("repeated_game", 2, {"stage_game": "matrix_pd", "num_repetitions": 7}, "payoff", 0, 70),
        ("repeated_poker", 2, {"reset_stacks": False}, "payoff", -1200, 1200),
        (
            "repeated_poker",
            2,
            {"universal_poker_game_string": LIMIT_POKER, "max_num_hands": 1, "blind_schedule": "1:500/1000"},
            "payoff",
            -1300,
            1300,
        ),
    ],
)
def test_the_options_decide_the_range_and_what_is_played_for(name, seats, options, rank_by, lowest, highest):
    rules = rules_of(name, seats, **options)
    assert (rules.rank_by, rules.payoffs.lowest, rules.payoffs.highest) == (rank_by, lowest, highest)
    payoffs_are_as_declared(rules)


def test_a_forfeit_is_paid_the_lowest_payoff():
    match = Match(scheduled_match("openspiel:leduc_poker"))
    assert match.config.rules.payoffs == Payoffs(-13, 13, "constant-sum")
    assert match.advance() == 1
    match.fault_answer(Violation.of(FaultCode.STREAM_CLOSED), 0)
    result = play_out(match).result
    sheet = find_game(result.game).text.score_sheet(result)
    assert sheet.header == ["Seat", "Bot", "Rank", "Payoff", "Returns"]
    assert [row[2:4] for row in sheet.rows] == [[2, -13], [1, 7]]


def test_a_score_sheet_does_not_repeat_the_payoffs_as_returns():
    match = Match(scheduled_match("openspiel:matrix_pd"))
    for move in "Defect", "Cooperate":
        match.advance()
        match.answer(move, 1)
    match.advance()
    sheet = find_game("openspiel:matrix_pd").text.score_sheet(match.record().result)
    assert sheet.header == ["Seat", "Bot", "Rank", "Payoff"]
    assert sheet.rows == [[1, "bot 1", 1, 10], [2, "bot 2", 2, 0]]


@pytest.mark.long
@pytest.mark.parametrize("name", playable_names())
def test_random_matches_pay_what_the_game_declares(name):
    options = {"use_double_dummy_result": False} if name == "bridge" else {}
    counts = [2] if name in WRAPPERS else find_game(f"openspiel:{name}").rules.seat_counts
    for seats in counts:
        if seats > 4 or seats in NOT_WITH_DEFAULTS.get(name, ()):
            continue
        rules = rules_of(name, seats, **options)
        payoffs_are_as_declared(rules)
        for seed in range(3 if rules.rank_by == "wins" else 0):
            state = rules.start()
            deque(random_match(state, seed), maxlen=0)
            assert len(set(state.outcome().payoffs)) <= 2  # the winners' and the losers'
