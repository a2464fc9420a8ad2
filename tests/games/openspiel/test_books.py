"""Books in EPD, PGN and SGF, as other programs write them."""

from pathlib import Path

import pytest

from referee.game.contract import OMNISCIENT
from referee.inputs.errors import InputError
from referee.tournament.book import Reading
from referee.tournament.starts import open_book

pytest.importorskip("pyspiel")

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
SHUFFLED = "rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 w"


def opened(name, text, encoding="utf-8", notify=print, **reading):
    Path(name).write_text(text, encoding=encoding, newline="\r\n")
    game = "openspiel:go" if name.endswith(".sgf") else "openspiel:chess"
    return list(open_book(name, Reading(game, **reading), notify))


def moves(name, text, **reading):
    return [" ".join(position.start.steps) for position in opened(name, text, **reading)]


@pytest.mark.parametrize(
    ("name", "encoding"), [("b.epd", "utf-8-sig"), ("B.FEN", "utf-16"), ("b.txt", "cp1252")]
)
def test_a_line_of_epd_may_have_counters_operations_or_neither(name, encoding):
    text = (
        f"# a comment\n{AFTER_E4}\n\n  {AFTER_E4} 3 7\n{AFTER_E4};\n"
        f'{AFTER_E4} bm e5; c0 "a; id b"; id "Défense 1"; hmvc 2; fmvn 9;\n{AFTER_E4} 0 1 ;D1 20 ;D2 600'
    )
    book = opened(name, text, encoding)
    counters = [position.start.position["fen"].removeprefix(AFTER_E4) for position in book]
    assert counters == [" 0 1", " 3 7", " 0 1", " 2 9", " 0 1"]
    assert [book[0].name, book[3].name] == [f"{name}:2", f"Défense 1 ({name}:6)"]


def test_castling_rights_that_need_chess960_choose_it():
    book = opened("b.epd", f"{SHUFFLED} KQkq -\n{SHUFFLED} EAea -\n{AFTER_E4}\n")
    assert [position.rules.options["chess960"] for position in book] == [True, True, False]


def test_one_opening_is_named_by_its_line_or_spelt_out():
    Path("b.pgn").write_text("1. e4 *\n\n1. d4 *\n")
    reading = Reading("openspiel:chess")
    assert [position.start.steps for position in open_book("b.pgn:3", reading, print)] == [("d4",)]
    assert [position.start.position["fen"] for position in open_book(AFTER_E4, reading, print)] == [
        f"{AFTER_E4} 0 1"
    ]
    with pytest.raises(InputError, match="no opening begins on line 2"):
        open_book("b.pgn:2", reading, print)


def test_a_game_in_pgn_gives_its_main_line():
    text = """\
% an escaped line
{A comment before the first game}
[Event "A "quoted" name [1-0]"]
[ECO "C60"] [Opening "Ruy \\"Lopez\\""]

1.e4 {a comment, 1-0, that goes on
[Event "x"] (} e5 $1 2. Ngf3!? (2. f4 exf4 (2... d5) 1-0) 2... Nb8-c6 ; the rest is skipped }
3. Bb5+ +- a6 4. Bc6 dxc6 5. 0-0 1/2-1/2
[Event "no result"]
1. e4 f5 2. Qh5 g6

[FEN "4k3/1P6/8/8/4p3/8/3P4/4K3 b - - 0 30"]
[SetUp "1"]
30... Kf7 31. d4 exd3 e.p. 32. b8Q *
1. g1f3 d7d5 * 1 c4 *
"""
    assert moves("b.pgn", text) == [
        "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O",
        "e4 f5 Qh5+ g6",
        "Kf7 d4 exd3 b8=Q",
        "Nf3 d5",
        "c4",
    ]
    assert opened("b.pgn", text)[0].name == 'C60 Ruy "Lopez" (b.pgn:3)'
    assert moves("b.pgn", text, most_plies=1) == ["e4", "e4", "Kf7", "Nf3", "c4"]


def test_a_game_of_chess960_may_castle():
    (position,) = opened("b.pgn", f'[Variant "Fischerandom"]\n[FEN "{SHUFFLED} KQkq - 0 1"]\n1. O-O-O O-O *')
    board = position.start.state(position.rules).observe(OMNISCIENT).view["text"]
    assert board.startswith("r4rk1/pppppppp/8/8/8/8/PPPPPPPP/2KRR3 w -")


def test_a_game_that_is_over_is_left_out_with_a_notice():
    notices = []
    assert moves("b.pgn", "1. f3 e5 2. g4 Qh4 0-1\n1. e4 *", notify=notices.append) == ["e4"]
    assert notices == [
        "Left out 1 position that no match can go on from (line 1: the match is already over)."
    ]


def test_a_collection_in_sgf_gives_each_main_line_with_its_setup():
    text = """\
Downloaded (today).
(;GM[1]SZ[9]KM[6.50]C[a \\] and a ) or (;]GN[First]
 ;B[ee](;W[aa](;B[])(;B[bb]))(;W[ii]))
(;SZ[9]KM[6.5]HA[3]AB[cc][gg]
  [cg];W[ia];W[tt];W[ai])
(;SZ[9:9]KM[6.5]AddBlack[aa:ab]AW[ee]PL[B])
(;SZ[9]KM[6.5]AB[ee]AW[dd]PL[W])
"""
    with pytest.raises(InputError, match="line 4: steps: number 8"):
        moves("b.sgf", text.replace(";W[ai]", ";W[ia]").replace(";W[tt]", ""))
    book = opened("b.sgf", text.replace(";W[tt]", ""))
    assert [" ".join(position.start.steps) for position in book] == [
        "B e5 W a9 B PASS",
        "B c3 W PASS B g3 W PASS B c7 W j9 B PASS W a1",
        "B a8 W PASS B a9 W e5",
        "B PASS W d6 B e5",
    ]
    assert (book[0].name, book[0].rules.options["komi"]) == ("First (b.sgf:2)", 6.5)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("b.epd", f"{AFTER_E4}\nrnbqkbnr w\n", "b.epd: line 2: .* is not a position"),
        ("b.epd", f"{AFTER_E4}\n\n{AFTER_E4.replace('K', 'Q', 1)}\n", "line 3: .*White must have one king"),
        ("b.epd", "\n", "has no opening"),
        ("b.pgn", '1. e4 *\n[Event "x"]\n1. e4 e5 2. Ke3 *', 'line 2: move 2: "Ke3" is not legal'),
        ("b.pgn", "1. d4 d5 2. Nf3 Nf6 3. Nd2 *", "could be Nbd2 or Nfd2"),
        ("b.pgn", "1. e4 d5 2. d5 *", '"d5" is not legal'),
        ("b.pgn", "1. e4 e5\n1. d4 d5\n", "move 1 comes twice"),
        ("b.pgn", "1. e4 {no end\n", "no closing }"),
        ("b.pgn", "1. e4 (1. d4 *\n", r"no closing \)"),
        ("b.pgn", '[Variant "Atomic"]\n1. e4 *', "neither chess nor Chess960"),
        ("b.sgf", "(;SZ[9];B[ee]", r"no closing \)"),
        ("b.sgf", "(;GM[6];B[ee])", "Go is GM"),
        ("b.sgf", "(;SZ[9:13])", "square board"),
        ("b.sgf", "(;HA[2];W[ee])", "no AB places the stones"),
        ("b.sgf", "(;AB[aa]AW[ab][ba])", "no liberty"),
        ("b.sgf", "(;AB[dd]PL[B])", "cannot be set up"),
        ("b.sgf", "(;B[dd];AW[ee])", "AW comes after a move"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(name, text, cause):
    with pytest.raises(InputError, match=cause):
        opened(name, text)
