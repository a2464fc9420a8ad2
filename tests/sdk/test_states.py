"""The states that a bot rebuilds from its turns agree with the referee."""

import random

import pytest

from referee.bots.random import Random
from referee.sdk import EpervierState, StrategieSampler, play_match

ODD_OPTIONS = {"wait_on_line": True, "sprint_jumps": True, "finish_points": [3, 0, 1, 1, 1, 1, 2, 5]}


class Recorder(Random):
    unread_fields = ()

    def on_match_start(self, match):
        self.turns = []

    def choose(self, turn):
        self.turns.append(turn)
        return super().choose(turn)

    def on_match_end(self, end):
        self.end = end


def recorded(game, seats, **config):
    bots = [Recorder() for _ in range(seats)]
    return bots, play_match(game, bots, **config)


def first_walk():
    (_, bot), _ = recorded("epervier", 2, options={"max_turns": 1})
    return EpervierState(bot.match, next(turn for turn in bot.turns if turn.view.epervier.dice))


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
@pytest.mark.parametrize("options", [{}, {"max_turns": 3, "colours": ["ab", "cd", "ef", "gh"]}, ODD_OPTIONS])
def test_an_epervier_state_rebuilt_at_any_decision_lists_the_turns_moves(seats, options):
    bots, _ = recorded("epervier", seats, options=options)
    for bot in bots:
        for turn in bot.turns:
            state = EpervierState(bot.match, turn)
            assert (state.seat, state.moves()) == (bot.match.seat, tuple(turn.moves))
            assert state.dice == tuple(turn.view.epervier.dice)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_a_state_given_the_same_dice_and_moves_ends_as_the_match_did(seats):
    bots, result = recorded("epervier", seats, options=ODD_OPTIONS | {"max_turns": 12})
    bot = bots[0]
    for start in (0, len(bot.turns) // 2):
        state = EpervierState(bot.match, bot.turns[start])
        assert state.ranks is None
        for told in (*bot.turns[start + 1 :], bot.end):
            for event in (event.epervier for event in told.events):
                walk, captures = event.walk, "".join(f"x{square}" for square in event.walk.captures)
                match event.WhichOneof("kind"):
                    case "roll":
                        state = state.roll(tuple(event.roll.dice))
                    case "pick":
                        state = state.play(event.pick.choice)
                    case "block":
                        state = state.play("pass")
                    case "walk":
                        state = state.play(f"{walk.origin}-{walk.target}:{walk.pips}{captures}")
        assert (state.ranks, state.moves(), state.rolls()) == (result.ranks, (), ())
        assert [list(row) for row in state.grid] == result.details["grid"]
        assert [state.points(seat + 1) for seat in range(seats)] == result.details["attacker_totals"]


def test_playing_leaves_the_state_as_it_was():
    state = first_walk()
    before = repr(state)
    assert all(repr(state.play(move)) != before for move in state.moves())
    assert repr(state) == before


def test_the_rolls_have_the_odds_of_two_dice():
    state = first_walk()
    assert state.rolls() == ()
    rolls = state.play(next(move for move in state.moves() if move.endswith(f":{sum(state.dice)}"))).rolls()
    assert sum(chance for _, chance in rolls) == pytest.approx(1)
    assert sum(chance for dice, chance in rolls if sum(dice) == 7) == pytest.approx(1 / 6)
    assert dict(rolls)[6, 6] == pytest.approx(1 / 36)


def test_a_state_refuses_what_the_rules_do_not_allow():
    state = first_walk()
    waiting = state.play(next(move for move in state.moves() if move.endswith(f":{sum(state.dice)}")))
    for wrong, complaint in [
        (lambda: state.play("a1-a13:1"), "not a legal move"),
        (lambda: state.roll((1, 2)), "no roll is due"),
        (lambda: state.attackers(0), "no seat 0"),
        (lambda: waiting.play("pass"), "a roll comes first"),
        (lambda: waiting.roll((0, 7)), "dice show 1 to 6"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            wrong()


def test_each_game_refuses_the_others_turn():
    (hawk, _), _ = recorded("epervier", 2, options={"max_turns": 1})
    (south, _), _ = recorded("strategie", 2, options={"mode": "quick", "quiet_turns": 1})
    with pytest.raises(ValueError, match="this match is of strategie"):
        EpervierState(south.match, south.turns[0])
    with pytest.raises(ValueError, match="this match is of epervier"):
        StrategieSampler(hawk.match, hawk.turns[0])


def test_a_sampled_state_plays_from_the_deployment_to_an_end():
    (_, north), _ = recorded("strategie", 2, options={"mode": "quick", "quiet_turns": 5})
    lots = random.Random(1)
    first = state = StrategieSampler(north.match, north.turns[3]).sample(lots)
    with pytest.raises(ValueError, match="not a legal move"):
        state.play("end")
    while state.winners is None:
        state = state.play(lots.choice(state.moves()))
    assert (state.phase, state.seat, state.moves(), min(state.ranks)) == ("over", 0, (), 1)
    assert len(state.pieces) + len(state.lost(1)) + len(state.lost(2)) == 30
    assert (first.phase, len(first.pieces), first.ranks) == ("deploy", 18, None)
