"""The adapter plays OpenSpiel's games as OpenSpiel does, and tells each viewer only what it may know."""

import copy
import math
from itertools import permutations
from random import Random

import pytest

from referee.authoring.conformance import run_tests
from referee.game.contract import OMNISCIENT, SPECTATOR
from referee.game.registry import find_game
from referee.games.openspiel.action_texts import distinct_texts
from referee.games.openspiel.views import json_number
from referee.match.match import Match
from referee.match.record import PlayedBy
from tests.support.matches import scheduled_match


def rules_of(name, seats=None, **options):
    return find_game(f"openspiel:{name}").rules.configure(options, seats)


def after(state, *steps):
    state = copy.deepcopy(state)
    for step in steps:
        (state.resolve if state.chance else state.play)(step)
    return state


def expected(state, figures_of, known):
    """The exact mean of an outcome's figures under uniform random play. The text must identify a state."""
    key = state.observe(OMNISCIENT).view["text"]
    if key in known:
        return known[key]
    if not (state.chance or state.seat):
        return figures_of(state.outcome())
    steps = state.chance.outcomes if state.chance else state.moves()
    weights = state.chance.weights if state.chance else [1] * len(steps)
    children = [expected(after(state, step), figures_of, known) for step in steps]
    known[key] = [
        sum(weight * value for weight, value in zip(weights, values, strict=True)) / sum(weights)
        for values in zip(*children, strict=True)
    ]
    return known[key]


def history_of(name, deal, choose):
    match = Match(scheduled_match(f"openspiel:{name}", 2, deal))
    while seat := match.advance():
        match.answer(choose(seat, match.moves), 1)
    return match.history


def test_random_tic_tac_toe_has_its_exact_values():
    start = rules_of("tic_tac_toe").start()
    won, drawn = expected(start, lambda outcome: [outcome.ranks == [1, 2], outcome.ranks == [1, 1]], {})
    assert (won, drawn) == pytest.approx((737 / 1260, 8 / 63))
    assert f"{won:.2%} {drawn:.2%}" == "58.49% 12.70%"


def test_random_kuhn_poker_returns_an_eighth_to_the_first_seat():
    returns = expected(rules_of("kuhn_poker").start(), lambda outcome: outcome.details["returns"], {})
    assert returns == pytest.approx([0.125, -0.125])


@pytest.mark.parametrize("bets", [(), ("Pass",), ("Bet",), ("Pass", "Bet"), ("Bet", "Pass")])
def test_a_view_of_kuhn_poker_depends_on_the_viewers_own_card_only(bets):
    start = rules_of("kuhn_poker").start()
    states = {cards: after(start, *cards, *bets) for cards in permutations(start.chance.outcomes, 2)}

    def different_views(viewer):
        return {repr(state.observe(viewer)) for state in states.values()}

    assert [len(different_views(viewer)) for viewer in (SPECTATOR, 1, 2, OMNISCIENT)] == [1, 3, 3, 6]
    for seat in 1, 2:
        assert len({(cards[seat - 1], repr(state.observe(seat))) for cards, state in states.items()}) == 3


def test_a_move_of_dark_chess_does_not_say_that_it_gives_check():
    state = after(rules_of("dark_chess").start(), "e4", "f6")
    assert "Qh5" in state.moves()


def test_a_parameter_can_give_a_game_secrets():
    assert not rules_of("goofspiel").has_secrets
    assert rules_of("goofspiel", imp_info=True).has_secrets


def test_a_simultaneous_move_is_hidden_until_all_have_chosen():
    start = rules_of("matrix_rps").start()
    state = after(start, "Rock")
    assert (state.seat, state.observe(2)) == (2, start.observe(2))
    assert after(state, "Paper").outcome().details == {"returns": [-1, 1]}


def test_a_seat_gets_a_tensor_where_the_game_has_one():
    view = after(rules_of("tic_tac_toe").start(), "x(1,1)").observe(2).view
    assert (view["text"], view["shape"], len(view["tensor"])) == ("...\n.x.\n...", [3, 3, 3], 27)
    assert "tensor" not in rules_of("coordinated_mp").start().observe(1).view


@pytest.mark.parametrize("deal", range(1, 6))
def test_a_deal_has_the_same_cards_whoever_bets_last(deal):
    def cards(raiser):
        def choose(seat, moves):
            return "Raise" if seat == raiser and "Raise" in moves else "Call"

        return [step.text for step in history_of("leduc_poker", deal, choose) if step.by is PlayedBy.CHANCE]

    assert len(cards(1)) == 3
    assert cards(1) == cards(2)


def test_a_seat_has_the_same_dice_however_often_the_other_rolls():
    def rolls_of_seat_2(rival_seed):
        rival, own = Random(rival_seed), Random(0)
        steps = history_of("pig", 1, lambda seat, moves: (rival if seat == 1 else own).choice(moves))
        rolls = [steps[index + 1].text for index, s in enumerate(steps) if (s.seat, s.text) == (2, "roll")]
        return rolls[:20]

    assert len(rolls_of_seat_2(1)) == 20
    assert rolls_of_seat_2(1) == rolls_of_seat_2(2)


def test_a_match_that_outlasts_its_bound_is_cut_short():
    rules = rules_of("maedn")
    state = rules.start()
    for _ in range(rules.most_decisions):  # without a six, no piece ever leaves its house
        state.resolve(state.chance.outcomes[0])
        state.play(state.moves()[0])
    state.resolve(state.chance.outcomes[0])
    assert (state.chance, state.seat) == (None, 0)
    assert state.outcome().details == {"returns": [0, 0], "cut_short": True}


def test_texts_that_collide_get_the_numbers_of_their_actions():
    assert distinct_texts(["a", "b", "a", ""], [1, 2, 3, 4]) == {"a #1": 1, "b": 2, "a #3": 3, "#4": 4}
    assert distinct_texts(["a", "a", "a #1"], [1, 2, 3]) == {"a #1": 1, "a #2": 2, "a #1 #3": 3}


def test_a_number_that_json_lacks_becomes_null():
    numbers = [1.0, 0.5, math.inf, -math.inf, math.nan]
    assert repr([json_number(number) for number in numbers]) == "[1, 0.5, None, None, None]"


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker", "matrix_rps"])
def test_the_game_keeps_the_contract(name):
    assert [step for step in run_tests(rules_of(name)) if step.problem] == []


def test_the_version_of_pyspiel_is_part_of_a_matchs_id(monkeypatch):
    scheduled = scheduled_match("openspiel:tic_tac_toe", 2, 1)
    before = scheduled.id
    assert scheduled.config.to_json()["engine"] == "open_spiel 2.0.2"
    monkeypatch.setattr(type(scheduled.config.rules), "engine", "open_spiel 9.9.9")
    assert scheduled_match("openspiel:tic_tac_toe", 2, 1).id != before
