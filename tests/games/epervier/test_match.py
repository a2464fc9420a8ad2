import pytest

from referee.game.registry import find_game
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.score import final_outcome
from referee.inputs.errors import InputError

EPERVIER = find_game("epervier").rules


@pytest.mark.parametrize(
    ("seats", "pickers"), [(2, [2, 2, 2, 2]), (3, [2, 3, 2, 3]), (4, [2, 3, 4]), (5, [2, 3, 4, 5])]
)
def test_the_hawk_picks_its_square_and_then_the_attackers_pick_colours_in_rotation(seats, pickers):
    state, picked = EPERVIER.configure({}, seats).start(), []
    while not state.chance:
        picked.append(state.seat)
        state.play(state.moves()[0])
    assert picked == [1, *pickers]
    assert state.seat == 2


def test_a_round_ends_after_the_hawks_last_turn_and_the_next_seat_becomes_the_hawk():
    state, rolls = EPERVIER.configure({"max_turns": 2, "wait_on_line": True}, 2).start(), []
    while state.seat:
        if state.chance:
            rolls.append(state.chance.name)
            state.roll((1, 1))
        state.play(state.moves()[0])
    assert rolls == [f"round {r} seat {s} turn {t}" for r in (1, 2) for t in (1, 2) for s in (3 - r, r)]
    assert state.outcome().details["grid"] == [[None, 0], [0, None]]
    assert state.outcome().ranks == [1, 1]


def test_those_tied_for_the_lowest_seating_roll_roll_again():
    rolls = iter([(1, 2), (6, 6), (2, 1), (5, 5), (3, 3)])
    assert EPERVIER.configure({}, 3).first_player(lambda _: "{}{}".format(*next(rolls))) == 2


def test_each_title_breaks_its_ties_by_the_other_total():
    outcome = final_outcome([[None, 1, 1], [2, None, 1], [1, 2, None]], Options(), {})
    assert outcome.details["attacker_totals"] == [3, 3, 2]
    assert outcome.details["hawk_totals"] == [2, 3, 3]
    assert outcome.ranks == [1, 2, 3]
    assert outcome.details["hawk_ranks"] == [1, 2, 3]


def test_a_forfeit_counts_zero_as_attacker_and_the_maximum_as_hawk_and_the_earliest_is_last():
    outcome = final_outcome([[None, 4, 0], [4, None, 0], [4, 4, None]], Options(), {1: 5, 2: 9})
    assert outcome.details["attacker_totals"] == [0, 0, 0]
    assert outcome.details["hawk_totals"] == [8, 8, 8]
    assert outcome.ranks == [3, 2, 1]


def test_every_wrong_option_is_reported_at_once():
    with pytest.raises(InputError) as error:
        EPERVIER.configure({"max_turn": 3, "colours": ["ab"], "finish_points": [1], "wait_on_line": 2})
    assert len(error.value.problems) == 4
    assert "did you mean max_turns?" in str(error.value)
