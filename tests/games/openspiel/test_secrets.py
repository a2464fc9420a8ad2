"""A seat is told all that its game tells it, and nothing more."""

import copy
from collections import deque
from itertools import islice
from random import Random

import pytest

from referee.game.contract import OMNISCIENT, SPECTATOR
from referee.games.openspiel.catalogue import game_types, playable_names
from referee.games.openspiel.corrections import correction_of
from referee.games.openspiel.redraw import observed_by, redraw
from referee.games.openspiel.seats import with_seats
from referee.games.openspiel.state import random_match
from tests.games.openspiel.test_rules import after, rules_of

OTHER_OPTIONS = {
    "bridge": {"use_double_dummy_result": False},
    "goofspiel": {"imp_info": True},
    "misere": {"game": "leduc_poker"},
    "zerosum": {"game": "sheriff"},
}


def decisions(state):
    """Every position of the game in which a seat must move."""
    if state.seat and not state.chance:
        yield state
    for step in state.chance.outcomes if state.chance else state.moves() if state.seat else ():
        yield from decisions(after(state, step))


def test_the_936_information_states_of_leduc_are_936_views():
    told = {
        (state.spiel_state.information_state_string(), repr(state.observe(state.seat)))
        for state in decisions(rules_of("leduc_poker").start())
    }
    views = {observation.partition("events=")[0] for _, observation in told}
    assert len(told) == len(dict(told)) == len(views) == 936


@pytest.mark.parametrize("name", ["leduc_poker", "repeated_leduc_poker", "universal_poker", "repeated_poker"])
def test_a_seat_of_poker_is_told_the_betting_and_the_board_card_and_no_other_card(name):
    state, steps = rules_of(name).start(), []
    for _ in range(5):  # two private cards, two calls and the board card
        legal = state.chance.outcomes if state.chance else [move for move in state.moves() if "Call" in move]
        steps.append({"chance": legal[0]} if state.chance else {"seat": state.seat, "move": legal[0]})
        state = after(state, legal[0])
    assert state.observe(OMNISCIENT).events == steps
    for viewer in SPECTATOR, 1, 2:
        assert state.observe(viewer).events == steps[2:]
        assert "history" not in state.observe(viewer).view
    assert state.observe(1).view["bets"] == steps[2:4]
    if name in ("universal_poker", "repeated_poker"):
        board_card = steps[-1]["chance"][-2:]
        assert state.observe(1).view["information_state"].endswith(f"[Public: {board_card}][Sequences: cc|]")


def test_two_go_positions_that_differ_only_in_the_ko_have_different_views():
    start = after(rules_of("go", board_size=5).start(), "B b1", "W c1", "B a2", "W d2", "B b3", "W c3")
    ko, no_ko = after(start, "B e5", "W b2", "B c2"), after(start, "B c2", "W PASS", "B e5")
    assert ("W b2" in ko.moves(), ko.observe(2).view["history"][-2:]) == (False, ["W b2", "B c2"])
    assert ko.observe(1).view["information_state"] != no_ko.observe(1).view["information_state"]


def test_a_simultaneous_move_becomes_an_event_once_all_have_chosen():
    state = after(rules_of("repeated_game").start(), "Rock", "Paper", "Scissors")
    view, events = state.observe(2)
    assert events == [{"seat": 1, "move": "Rock"}, {"seat": 2, "move": "Paper"}]
    assert (view["history"], state.observe(2, events_seen=2).events) == (["Rock", "Paper"], [])


def test_a_very_long_repeated_game_has_events_and_no_history():
    view, events = after(rules_of("repeated_game", num_repetitions=1001).start(), "Rock", "Rock").observe(1)
    assert ("history" in view, len(events)) == (False, 2)


@pytest.mark.parametrize("name", ["dark_hex", "dark_hex_ir", "phantom_ttt", "phantom_ttt_ir"])
def test_a_seat_is_not_told_that_its_opponent_tried_a_taken_square(name):
    start = rules_of(name).start()
    opened = after(start, start.moves()[0])
    taken, free = opened.moves()[:2]
    assert after(opened, taken).seat == 2
    assert after(opened, taken, free).observe(1) == after(opened, free).observe(1)


def known_from_texts(rules, player):
    """The player's observations and information states, without any events."""
    correction = correction_of(rules.short_name, with_seats(rules.short_name, rules.options, rules.seats))
    observed = observed_by(player, correction)

    def knowledge(state):
        return observed(state), state.is_chance_node() or correction.information_state(state, player)

    return knowledge


def some_decisions(rules, matches):
    states = []
    for seed in range(matches):
        length = len(list(islice(random_match(rules.start(), seed), 90)))
        state, skipped = rules.start(), Random(seed).randrange(length // 2, length)
        steps = random_match(state, seed)
        deque(islice(steps, skipped), maxlen=0)
        while state.chance or state.is_between_choices:
            next(steps)
        if state.seat:
            states.append(state)
    return states


@pytest.mark.long
def test_no_game_tells_a_seat_a_secret():
    """OpenSpiel's texts and the referee's list of public steps are each checked against the other."""
    random, checked = Random(0), []
    for name in playable_names():
        rules, other_histories = rules_of(name, **OTHER_OPTIONS.get(name, {})), [0, 0]
        if not rules.has_secrets:
            continue
        for state in some_decisions(rules, matches=12) * (20 if name == "bargaining" else 1):
            seat, real = random.randint(1, rules.seats), state.spiel_state
            same_events = copy.deepcopy(state)
            same_events.redraw_secrets(seat, random)
            assert same_events.observe(seat) == state.observe(seat), name
            other_histories[0] += same_events.spiel_state.history() != real.history()

            not_own = [index for index, step in enumerate(real.full_history()) if step.player != seat - 1]
            if actions := redraw(real, not_own, known_from_texts(rules, seat - 1), random):
                same_texts = copy.deepcopy(state)
                same_texts.replace_history(actions)
                # The texts of repeated poker pass over a hand's last bet and last board cards.
                assert same_texts.observe(seat) == state.observe(seat) or name == "repeated_poker", name
                other_histories[1] += 1
        assert all(other_histories), name
        checked.append(name)
    assert len(checked) == 45


@pytest.mark.long
def test_no_simultaneous_game_tells_a_choice_before_all_have_chosen():
    names = [name for name in playable_names() if game_types()[name].dynamics.name == "SIMULTANEOUS"]
    for name in names:
        rules, choices_held = rules_of(name), 0
        state, viewers = rules.start(), range(SPECTATOR, rules.seats + 1)
        before = [state.observe(viewer) for viewer in viewers]
        for _ in islice(random_match(state, 0), 40):
            now = [state.observe(viewer) for viewer in viewers]
            assert now == before or not state.is_between_choices, name
            before, choices_held = now, choices_held + state.is_between_choices
        assert choices_held, name
    assert len(names) == 20
