"""Chess begins at any position that a FEN can give, and chess and Go say why they ended."""

from collections import deque
from itertools import islice
from random import Random

import pytest

from referee.games.openspiel.state import random_match
from referee.inputs.errors import InputError
from tests.games.openspiel.test_rules import after, rules_of

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SHUFFLED = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1"


def at(fen):
    chess = rules_of("chess")
    options, seats = chess.settings_of_position({"fen": fen})
    return chess.configure(options, seats).start_at({"fen": fen})


def test_a_seat_is_told_the_position_that_the_history_begins_at():
    state = after(at("4k3/8/8/3pP3/8/8/8/4K3  w - d6"), "exd6")
    view = state.observe(1).view
    assert (view["start"], view["history"]) == ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", ["exd6"])
    assert view["text"] == "4k3/8/3P4/8/8/8/8/4K3 b - - 0 1"


@pytest.mark.parametrize("fen", [SHUFFLED, SHUFFLED.replace("GBgb", "KQkq")])
def test_castling_rights_of_chess960_set_that_option(fen):
    assert after(at(fen), "O-O").observe(1).view["text"].split()[0].endswith("/1R3RK1")
    with pytest.raises(InputError, match="set the option chess960"):
        rules_of("chess").start_at({"fen": fen})


@pytest.mark.parametrize(
    ("fen", "problem"),
    [
        (None, "six fields"),
        ("8/8 w - -", "8 ranks, not 2"),
        (START.replace("pppppppp", "ppppppp"), "rank 7 must have 8 squares"),
        (START.replace("Q", "X", 1), "not a piece"),
        (START.replace("K", "Q", 1), "White must have one king"),
        (START.replace(" w ", " x "), "w or b"),
        (START.replace("RNBQKBNR", "RNBQKBNP"), "a pawn cannot stand"),
        (START.replace("RNBQKBNR", "RNBQKBN1"), "castling right K needs"),
        (START.replace("KQkq", "KH"), "twice"),
        (START.replace(" - ", " e6 "), "no pawn has just passed"),
        (START.replace("0 1", "0 99999999999"), "move number"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "Black is in check"),
        ("8/8/8/8/8/8/3p4/4K2k b - -", "White is in check"),
    ],
)
def test_a_bad_fen_is_refused_with_its_problem(fen, problem):
    with pytest.raises(InputError, match=f"fen: .*{problem}"):
        at(fen)


def test_a_damaged_fen_is_refused_or_can_be_played():
    random, played = Random(0), 0
    for _ in range(1500):
        letters = list(random.choice([START, SHUFFLED, "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9"]))
        for _ in range(2):
            letters[random.randrange(len(letters))] = random.choice("KQRBNPkqrbnp1138/-wbAHah ")
        try:
            state = at("".join(letters))
        except InputError:
            continue
        deque(islice(random_match(state, 0), 4), maxlen=0)
        played += 1
    assert played > 50


@pytest.mark.parametrize(
    ("fen", "moves", "ending"),
    [
        (START, "f3 e5 g4 Qh4#", "checkmate"),
        (START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "repetition"),
        ("k7/8/8/8/8/8/8/KQ6 w - - 0 1", "Qb6", "stalemate"),
        ("k7/8/8/8/8/8/8/KQ6 w - - 99 80", "Qc2", "fifty moves"),
        ("k7/8/8/8/8/8/1p6/K7 w - - 0 1", "Kxb2", "insufficient material"),
    ],
)
def test_chess_says_why_it_ended(fen, moves, ending):
    state = after(at(fen), *moves.split())
    assert (state.seat, state.outcome().ending) == (0, ending)


def test_go_says_why_it_ended():
    start = rules_of("go", board_size=5, max_game_length=3).start()
    assert after(start, "B PASS", "W PASS").outcome().ending == "two passes"
    assert after(start, "B a1", "W PASS", "B a2").outcome().ending == "move limit"


def test_chess_counts_moves_and_progress_as_its_fen_does():
    start = at("k7/8/8/8/8/8/P7/KQ6 b - - 7 40")
    states = start, after(start, "Ka7"), after(start, "Ka7", "a3")
    counted = [(state.moves_completed, state.made_progress) for state in states]
    assert counted == [(39, False), (40, False), (40, True)]
