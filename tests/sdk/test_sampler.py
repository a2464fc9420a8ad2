"""A sampled Stratégie position agrees with everything that the seat has seen."""

import random
from collections import Counter

import pytest

from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import SMALL, TAKERS
from referee.games.strategie.rules.observations import masked, ruled_out
from referee.games.strategie.rules.options import MODES, Options
from referee.games.strategie.rules.position import Piece, Position
from referee.games.strategie.wire import StrategieEncoder
from referee.match.match import Match
from referee.protocol.messages import SeatMessages
from referee.sdk import MatchStart, StrategieSampler, Turn
from tests.support.matches import scheduled_match


def start_of(match, seat):
    return MatchStart(**SeatMessages(match, seat).match_start()["match_start"])


def turn_in(position):
    return Turn(view={"strategie": StrategieEncoder().view(masked(position, position.seat))})


def pushy(moves, seat, mode, lots):
    """Random play that meets the enemy soon, so that pieces and flags fall."""
    if attacks := [move for move in moves if "x" in move]:
        return lots.choice(attacks)

    def advance(move):
        origin, _, target = move.partition("-")
        north = seat in {"three": (3,)}.get(mode, (2, 4))
        return (int(target[1:]) - int(origin[1:])) * (-1 if north else 1) if target else 0

    return max(lots.choices(moves, k=3), key=advance)


@pytest.mark.parametrize("mode", MODES)
def test_a_sample_has_whole_armies_and_masks_back_to_the_view_it_came_from(mode):
    lots = random.Random(mode)
    options = {"mode": mode, "quiet_turns": 10, "winner_advances": mode == "three", "chain_mines": True}
    match = Match(scheduled_match("strategie", options=options))
    starts = {seat: start_of(match, seat) for seat in match.seats}
    while seat := match.advance():
        view = match.observe(seat).view
        state = StrategieSampler(starts[seat], turn_in(view)).sample(lots)
        assert list(state.moves()) == list(match.moves)
        assert StrategieEncoder().view(masked(state._position, seat)) == StrategieEncoder().view(view)
        for square, piece in view.pieces.items():
            assert state._position.pieces[square].kind not in ruled_out(piece, SMALL.kinds)
        for owner, army in enumerate(MODES[mode].armies, 1):
            kinds = Counter([*state.lost(owner), *(p.kind for p in state.pieces.values() if p.seat == owner)])
            if view.deploying and owner >= seat:
                assert owner == seat or not kinds
            else:
                assert kinds.total() == army.size
                assert Counter(army.regulars) <= kinds <= Counter(army.regulars) + Counter(army.most)
        match.answer(pushy(match.moves, seat, mode, lots), 0)
    assert match.observe(1).view.lost


def endgame(hidden, lost, mode="quick", out=()):
    """Seat 1 has a flag and a soldier. `hidden` has seat 2's pieces by square, as what is known of each."""
    pieces = {
        SQUARE[name]: Piece(1, kind, SQUARE[name]) for name, kind in [("a1", "flag"), ("c1", "soldier")]
    }
    pieces |= {SQUARE[name]: Piece(2, "", SQUARE[name], **known) for name, known in hidden.items()}
    losses = tuple(Piece(2, kind, 0) for kind in lost)
    position = Position(Options.read({"mode": mode}), pieces, 1, 50, lost=losses, out=out)
    return start_of(Match(scheduled_match("strategie", options={"mode": mode})), 1), turn_in(position)


def kinds_on(square, sampler, samples=200):
    lots = random.Random(1)
    return Counter(sampler.sample(lots).pieces[square].kind for _ in range(samples))


REGULARS = ["soldier"] * 6 + ["lieutenant", "lieutenant", "general1"]


def test_the_last_piece_beside_a_flag_is_a_taker_since_the_match_goes_on():
    lost = [*REGULARS, "mine", "mine", "cavalier", "cavalier"]
    sampler = StrategieSampler(*endgame({"a11": {}, "c9": {"most_steps": 2}}, lost))
    assert kinds_on("c9", sampler).keys() == TAKERS - {"soldier"}
    assert kinds_on("a11", sampler).keys() == {"flag"}


def test_steps_blasts_and_sacrifices_pin_kinds_down_even_against_the_bots_guess():
    hidden = {
        "a11": {"passed_over": frozenset({"flag"})},
        "b11": {"most_steps": 1},
        "c9": {"most_steps": 3},
        "d9": {"survived_blast": True},
    }
    match, turn = endgame(hidden, [*REGULARS, "sniper", "spy"])
    sampler = StrategieSampler(match, turn, weight=lambda piece, kind: kind == "mine")
    for square, kind in [("b11", "flag"), ("c9", "cavalier"), ("d9", "scout")]:
        assert kinds_on(square, sampler, 40).keys() == {kind}
    assert kinds_on("a11", StrategieSampler(match, turn)).keys() == {"cavalier", "scout", "mine"}


def test_a_weight_moves_the_odds_in_proportion():
    match, turn = endgame({"a11": {}, "j11": {}}, [*REGULARS[1:], *["mine"] * 3, "spy", "sniper"])
    leaning = StrategieSampler(
        match, turn, weight=lambda p, kind: 9 if (p.square, kind) == ("a11", "flag") else 1
    )
    assert 80 < kinds_on("a11", StrategieSampler(match, turn))["flag"] < 120
    assert 165 < kinds_on("a11", leaning)["flag"] < 195


def test_seats_that_are_out_stay_out_and_rank_last():
    lost = [*REGULARS[1:], *["mine"] * 3, "spy", "sniper"]
    match, turn = endgame({"c2": {}, "j13": {"most_steps": 2}}, lost, "survivor", out=((4,), (3,)))
    assert StrategieSampler(match, turn).sample(random.Random(1)).play("c1xc2").ranks == (1, 2, 3, 4)


def test_a_view_that_no_army_fits_is_refused():
    match, turn = endgame(
        {"a11": {"most_steps": 2}, "b11": {"most_steps": 2}}, [*REGULARS, *["scout"] * 3, "spy"]
    )
    with pytest.raises(ValueError, match="no army fits"):
        StrategieSampler(match, turn).sample(random.Random(1))
