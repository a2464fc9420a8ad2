"""UCI, USI and GTP, line by line and with no process."""

import pytest

from referee.build.sources import named_source
from referee.match.annotation import Annotation, mate_in
from referee.match.clock import SeatClock, TimeControl
from referee.match.config import MatchConfig
from referee.match.start import Start
from referee.match.thinking_limits import NO_LIMITS, ThinkingLimits
from referee.protocol.replies import Answer, Hello
from referee.protocol.transcript import Transcript
from referee.runtime.transports.engine_protocol import Search
from referee.runtime.transports.gtp import Gtp
from referee.runtime.transports.uci import Uci, Usi
from referee.tournament.match_settings import read_match_config
from tests.support.engines import CHESS, GO

pytest.importorskip("pyspiel")

A_SECOND = TimeControl()
OPTIONS = """option name Skill Level type spin default 20 min -20 max 20
option name Own Book type check default true
option name Style type combo default Solid var Solid var Very Risky
option name Clear Hash type button
option name UCI_Chess960 type check default false
uciok"""


def transcript(game, *steps, fen=None, **options):
    rules = read_match_config(game, None, {"options": options}).rules
    return Transcript(MatchConfig(rules, start=Start(steps, fen and {"fen": fen})))


def hear(protocol, text):
    """What the last of the lines leads to."""
    return [protocol.hear(line.encode()) for line in text.split("\n")][-1]


def search(protocol, *moves, colour="b", limits=NO_LIMITS, b=A_SECOND, w=A_SECOND):
    clocks = {"b": SeatClock(b), "w": SeatClock(w)}
    return protocol.search(Search(1, "startpos", moves, colour, clocks, limits))


def uci():
    protocol = Uci(lambda line: None)
    assert hear(protocol, OPTIONS) == Hello("")
    return protocol


def new_game(protocol, options, game=CHESS, **rules):
    return protocol.new_game(transcript(game, **rules).notation, options)


def gtp(commands, **rules):
    """An engine that has those commands and is ready to play, and the commands that made it so."""
    protocol = Gtp(lambda line: None)
    assert hear(protocol, "= " + "\n".join(commands.split()) + "\n") == Hello("")
    sent = new_game(protocol, {}, GO, **rules)
    assert answer_all(protocol, sent, "") == Hello("")
    return protocol, sent


def answer_all(protocol, commands, last):
    return hear(protocol, "=\r\n\r\n" * (len(commands) - 1) + f"= {last}\r\n\r")


def test_options_are_sent_as_the_engine_spells_them_and_only_when_they_change():
    protocol = uci()
    options = {"skill_level": 2.6, "own book": "FALSE", "Style": "very risky", "Clear Hash": ""}
    assert new_game(protocol, options) == [
        "setoption name Skill Level value 3",
        "setoption name Own Book value false",
        "setoption name Style value Very Risky",
        "setoption name Clear Hash",
        "ucinewgame",
        "isready",
    ]
    assert new_game(protocol, {"Skill Level": "3"}, chess960=True)[:-2] == [
        "setoption name UCI_Chess960 value true"
    ]
    assert new_game(protocol, {})[:-2] == ["setoption name UCI_Chess960 value false"]


@pytest.mark.parametrize(
    ("options", "detail"),
    [
        ({"Skil Level": "1"}, 'has no option "Skil Level"; did you mean "Skill Level"?'),
        ({"Skill Level": "21"}, 'takes -20 to 20 for its option "Skill Level", not "21"'),
        ({"Skill Level": "1.5"}, 'takes -20 to 20 for its option "Skill Level", not "1.5"'),
        ({"Style": "Wild"}, 'takes Solid, Very Risky for its option "Style", not "Wild"'),
    ],
)
def test_an_option_that_the_engine_would_ignore_is_refused(options, detail):
    assert new_game(uci(), options).detail == detail


def test_an_engine_gets_no_more_threads_than_cores_unless_the_user_says_so():
    hear(
        protocol := Uci(lambda line: None, cores=2),
        "option name Threads type spin default 8 min 1 max 8\nuciok",
    )
    assert new_game(protocol, {})[:-2] == ["setoption name Threads value 2"]
    assert new_game(protocol, {"threads": "4"})[:-2] == ["setoption name Threads value 4"]


def test_go_carries_the_clock_or_the_fixed_limit():
    bank = TimeControl(move_ms=0, bank_ms=5000, increment_ms=50)
    smaller_bank = TimeControl(move_ms=0, bank_ms=2000)
    assert search(uci(), "e2e4") == ["position startpos moves e2e4", "go movetime 950"]
    assert search(uci(), b=bank, w=smaller_bank)[1] == "go wtime 2000 btime 5000 winc 0 binc 50"
    assert search(uci(), b=smaller_bank)[1] == "go wtime 2000 btime 2000"
    assert search(uci(), limits=ThinkingLimits(depth=6).for_engine())[1] == "go depth 6"
    assert search(uci(), limits=ThinkingLimits(1000, nodes=9).for_engine())[1] == "go nodes 9 movetime 950"
    assert search(Usi(lambda line: None))[1] == "go btime 0 wtime 0 byoyomi 950"


def test_the_annotation_is_the_last_exact_score_of_the_best_line():
    search(protocol := uci())
    output = """info depth 6 score cp 10 pv a7a6
info depth 7 seldepth 12 multipv 1 score cp -35 nodes 9 pv e7e5 g1f3\r
info depth 7 multipv 12 score cp -90 pv h7h5
info depth 8 score cp 80 lowerbound pv e7e5
info string score cp 999
bestmove e7e5 ponder g1f3\r"""
    assert hear(protocol, output) == Answer(1, "e7e5", Annotation(-0.35, 7, "e7e5 g1f3"))


@pytest.mark.parametrize(("protocol_class", "score"), [(Uci, "mate -3"), (Usi, "mate -6")])
def test_a_mate_is_counted_in_moves(protocol_class, score):
    search(protocol := protocol_class(lambda line: None))
    annotation = hear(protocol, f"info score {score}\nbestmove a7a6").annotation
    assert (mate_in(annotation.evaluation), annotation.describe()) == (3, "mated in 3")


def test_castling_is_the_king_taking_its_rook_only_in_chess960():
    fen = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1"
    assert transcript(CHESS, "O-O", fen=fen).moves == ["e1g1"]
    assert transcript(CHESS, "O-O", fen=fen, chess960=True).moves == ["e1h1"]
    notation = transcript(CHESS, fen=fen).notation
    assert notation.start == f"fen {fen}"
    state = read_match_config(CHESS, None, {}).rules.start_at({"fen": fen})
    read = [notation.read(state, move) for move in ["e1c1", "b7a8N", "b7a8", "e1h1", "0000"]]
    assert read == ["O-O-O", "bxa8=N", "", "", ""]


def test_a_go_engine_is_told_the_rules_and_the_handicap():
    _, sent = gtp("kgs-rules set_free_handicap", handicap=2, komi=0.5)
    assert sent == [
        "kgs-rules chinese",
        "boardsize 19",
        "komi 0.5",
        "clear_board",
        "set_free_handicap q16 d4",
    ]
    assert gtp("play", handicap=2)[1][-2:] == ["play b q16", "play b d4"]


def test_a_go_engine_is_told_its_time_only_if_the_user_sets_a_clock():
    engine, bank = named_source("gtp:{python}"), TimeControl(move_ms=0, bank_ms=60_000)
    for keys, clock, told in [
        ({"start_ms": 5}, A_SECOND, []),
        ({"move_ms": 1000}, A_SECOND, ["time_settings 0 1 1", "time_left b 1 1"]),
        ({"bank_ms": 60_000}, bank, ["time_settings 58 0 0", "time_left b 58 0"]),
    ]:
        protocol, _ = gtp("time_settings time_left")
        assert search(protocol, limits=engine.under_clock(keys).limits, b=clock) == [*told, "genmove b"]


def test_a_go_engine_whose_move_was_not_played_is_given_the_whole_game_again():
    protocol, _ = gtp("play")
    assert answer_all(protocol, search(protocol), "D4").move == "b d4"
    assert (sent := search(protocol, "b d4", "w c3")) == ["play w c3", "genmove b"]
    assert answer_all(protocol, sent, "C3").move == "b c3"
    sent = search(protocol, "b d4", "w c3", "b a1", "w pass")
    assert sent == ["clear_board", "play b d4", "play w c3", "play b a1", "play w pass", "genmove b"]
    assert answer_all(protocol, sent, "Resign").resigns


def test_a_first_pass_is_taken_back_so_that_dead_stones_are_captured():
    protocol, _ = gtp("kgs-genmove_cleanup")
    again = answer_all(protocol, search(protocol, "b d4", "w c3"), "PASS")
    assert again == ["clear_board", "play b d4", "play w c3", "kgs-genmove_cleanup b"]
    assert answer_all(protocol, again, "PASS").move == "b pass"
