"""What the worked cases leave out: deployment, draws, ranking, forfeits and what pieces give away."""

import random
from collections import Counter

import pytest

from referee.game.contract import OMNISCIENT
from referee.game.registry import find_game
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.observations import ruled_out
from referee.games.strategie.rules.options import MODES
from referee.games.strategie.rules.play import play
from referee.games.strategie.rules.position import Ending
from referee.games.strategie.rules.position_json import read_position
from referee.games.strategie.rules.state import ranks
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from tests.support.matches import play_out, scheduled_match

HOMES = {"a1": "1 flag", "j1": "1 soldier", "a13": "2 flag", "j13": "2 soldier"}


def after(pieces, *moves, mode="duel", **options):
    position = read_position({"mode": mode, "pieces": pieces, "to_move": 1, "options": options})
    for move in moves:
        assert move in position.moves()
        position = play(position, move, [])
    return position


@pytest.mark.parametrize(
    ("mode", "sizes", "specials"),
    [("duel", [30, 30], 10), ("three", [20, 19, 20], 6), ("teams", [15] * 4, 5)],
)
def test_seats_deploy_whole_armies_in_order_each_in_its_zone(mode, sizes, specials):
    state, lots, seats = find_game("strategie").rules.configure({"mode": mode}).start(), random.Random(1), []
    while "@" in state.moves()[0]:
        seats.append(state.seat)
        state.play(lots.choice(state.moves()))
    assert seats == [seat for seat, size in enumerate(sizes, 1) for _ in range(size)]
    position = state.observe(OMNISCIENT).view
    assert all(position.options.board.cells[square].zone == p.seat for square, p in position.pieces.items())
    for seat, army in enumerate(MODES[mode].armies, 1):
        held = Counter(piece.kind for piece in position.pieces.values() if piece.seat == seat)
        assert sum(held[kind] for kind in ("cavalier", "scout", "mine", "sniper", "spy")) == specials
        assert all(held[kind] <= most for kind, most in army.most.items())
        assert held["flag"] == ((mode, seat) != ("three", 2))


def test_quiet_turns_draw_and_the_turn_of_a_removal_does_not_count():
    position = after(HOMES | {"c3": "1 scout"}, "c3?spy", "a13-a12", quiet_turns=1)
    assert position.ending is None
    assert play(position, "a1-a2", []).ending == Ending((), "quiet")


def test_winners_rank_first_then_the_seats_still_in_then_those_out_latest_first():
    position = after(HOMES, mode="survivor")._replace(out=((4,), (1,)), ending=Ending((3,), "no-takers"))
    assert ranks(position, {}) == [3, 2, 1, 4]
    assert ranks(position._replace(ending=Ending((), "quiet")), {}) == [3, 1, 1, 4]


@pytest.mark.parametrize(
    ("mode", "forfeits", "expected"),
    [
        ("duel", [1], (2, 1)),
        ("teams", [3], (3, 1, 3, 1)),
        ("three", [1, 2], (2, 2, 1)),
        ("duel", [1, 2], (2, 2)),
    ],
)
def test_a_match_stops_once_forfeits_leave_one_side(mode, forfeits, expected):
    match = Match(scheduled_match("strategie", options={"mode": mode}))
    for seat in forfeits:
        match.fault_start(seat, Violation.of(FaultCode.DISCONNECTED))
    record = play_out(match)
    assert (record.history, record.result.ranks, record.result.details["ending"]) == ((), expected, "forfeit")


def test_what_a_hidden_piece_was_seen_to_do_rules_kinds_out():
    pieces = HOMES | {"c1": "1 cavalier", "e9": "1 scout", "e10": "2 spy", "e12": "2 mine", "d13": "2 scout"}
    pieces |= {"h12": "1 sniper"}
    moves = ["c1-c2", "c2-c3", "c3-c4", "end", "a13-a12", "e9?mine", "a12-a11", "h12xe12"]
    position, kinds = after(pieces, *moves), ("flag", "soldier", "cavalier", "scout", "mine")

    def could_be(square):
        return set(kinds) - set(ruled_out(position.pieces[SQUARE[square]], kinds))

    assert could_be("c4") == {"cavalier"}
    assert could_be("a11") == could_be("e10") == set(kinds) - {"mine"}
    assert could_be("d13") == {"scout"}
    assert could_be("j13") == set(kinds)


def test_no_true_kind_is_ever_ruled_out():
    for mode in MODES:
        match = Match(scheduled_match("strategie", options={"mode": mode}))
        play_out(match)
        position = match.observe(OMNISCIENT).view
        assert not any(
            ruled_out(piece, (piece.kind,)) for piece in (*position.pieces.values(), *position.lost)
        )
