"""Matches written as PGN and SGF, which pgn-extract and GNU Go must read back."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from referee.api import export
from referee.game.contract import OMNISCIENT
from referee.game.registry import find_game
from referee.games.openspiel.file_formats.go_points import occupied_points
from referee.match.adjudication import Adjudication
from referee.match.annotation import MATE, Annotation
from referee.match.clock import TimeControl
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.record_file import write_record
from referee.match.replay import states
from referee.match.scheduled import BotId, ScheduledMatch
from referee.match.start import Start
from referee.match.thinking_limits import ThinkingLimits
from referee.tournament.book import Reading
from referee.tournament.starts import open_book
from tests.support.commands import refused
from tests.support.machine import needs
from tests.support.matches import play_out
from tests.support.played import played

pytest.importorskip("pyspiel")

PGN_EXTRACT, GNUGO = "/usr/games/pgn-extract", "/usr/games/gnugo"
AWKWARD = 'a"] \\ }\n[Result "0-1"] (;B[aa]) é\\'
BOTS = (BotId(AWKWARD, "", ThinkingLimits(depth=6).for_engine()), BotId("two", ""))
BLACK_TO_MOVE = {"game": "openspiel:chess", "fen": "r3k3/p7/8/8/8/8/P7/4K2R b Kq - 4 30"}


def new_match(game, options=None, **config):
    rules = find_game(f"openspiel:{game}").rules.configure(options or {})
    return Match(ScheduledMatch(MatchConfig(rules, **config), 1, bytes(32), BOTS))


def play(match, *moves):
    for move in moves:
        match.advance()
        match.answer(move, 250.0)
    match.advance()
    return match


def exported(record, name):
    Path("match.json").write_text(write_record(record), encoding="utf-8")
    export("match.json", name)
    return Path(name).read_text(encoding="utf-8")


def last_state(record):
    *_, (_, state) = states(record)
    return state


def pgn_extract(name, *flags):
    done = subprocess.run([PGN_EXTRACT, "--quiet", "-s", *flags, name], capture_output=True, check=True)
    assert done.stderr == b""
    return done.stdout.decode()


@needs(PGN_EXTRACT)
@pytest.mark.parametrize(
    ("options", "start"),
    [({}, None), ({"chess960": True}, None), ({}, Start(("O-O-O", "O-O"), BLACK_TO_MOVE, AWKWARD[:8]))],
)
def test_pgn_extract_reaches_the_last_position_of_a_match(options, start):
    record = play_out(new_match("chess", options, start=start))
    first_move = len(options)  # in Chess960, a chance comes first
    exported(replace(record, annotations={first_move: Annotation(note=AWKWARD)}), "m.pgn")
    positions = pgn_extract("m.pgn", "-Wepd").strip().splitlines()
    assert positions[-1].split()[:2] == last_state(record).observe(OMNISCIENT).view["text"].split()[:2]
    assert len(re.findall(r"^\[Result ", pgn_extract("m.pgn"), re.MULTILINE)) == 1


def test_a_game_in_pgn_has_its_players_clocks_scores_and_ending():
    start = Start(("f3", "e5"), name="Barnes (b.pgn:1)")
    match = play(new_match("chess", clock=TimeControl(0, 10_000, 100), start=start), "g4", "Qh4#")
    said = {0: Annotation(-0.35, 12, "{x} [%clk 1]"), 1: Annotation(MATE - 1, 1)}
    record = replace(match.record(), annotations=said)
    assert exported(record, "m.pgn") == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "1"]\n[White "two"]\n'
        r'[Black "a\"] \\ }\\n[Result \"0-1\"] (;B[aa]) é\\"]'
        '\n[Result "0-1"]\n[Opening "Barnes (b.pgn:1)"]\n[WhiteTimeControl "10+0.1"]\n'
        '[BlackTimeControl "-"]\n'
        f'[BlackLimits "depth=6"]\n[PlyCount "4"]\n[Termination "normal"]\n[MatchId "{record.result.id}"]\n\n'
        "1. f3 {book} 1... e5 {book} 2. g4 {-0.35/12 0.250s, (x) (%clk 1)} 2... Qh4#\n"
        "{+M1/1 0.250s} {checkmate} 0-1\n\n"
    )


def resigned(match):
    match.try_resign(1.0)
    return play_out(match)


def late(match):
    match.fault_answer(Violation.of(FaultCode.LATE_ANSWER, 1, ms=2000, allowed_ms=1000), 2000.0)
    return play_out(match)


def illegal(match):
    match.fault_answer(match.check_answer("}]", 1.0), 1.0)
    return play_out(match)


@pytest.mark.parametrize(
    ("end", "termination", "in_go"),
    [(resigned, "normal", "B+R"), (late, "time forfeit", "B+T"), (illegal, "rules infraction", "B+F")],
)
def test_a_match_that_was_given_up_stops_there_and_says_why(end, termination, in_go):
    pgn = exported(end(play(new_match("chess"), "e4", "e5")), "m.pgn")
    assert {'[Result "0-1"]', '[PlyCount "2"]', f'[Termination "{termination}"]'} < set(pgn.splitlines())
    sgf = exported(end(play(new_match("go", {"board_size": 9}), "B e5")), "m.sgf")
    assert f"RE[{in_go}]" in sgf
    for name, game, steps in ("m.pgn", "chess", ("e4", "e5")), ("m.sgf", "go", ("B e5",)):
        (read_back,) = open_book(name, Reading(f"openspiel:{game}"), print)
        assert read_back.start.steps == steps


def test_a_go_engine_without_a_clock_is_said_to_have_no_limit():
    scheduled = new_match("go", {"board_size": 5}).scheduled
    black, white = scheduled.bots
    bots = black._replace(limits=ThinkingLimits(timeout_ms=60_000)), white
    untimed = play_out(Match(replace(scheduled, bots=bots)))
    assert "OT[Black: no limit; White: " in exported(untimed, "m.sgf")


def test_an_adjudicated_match_says_so():
    pgn = exported(play_out(new_match("chess", adjudication=Adjudication(max_moves=2))), "m.pgn")
    assert '[Termination "adjudication"]' in pgn
    assert " ".join(pgn.split()).endswith("{draw by adjudication} 1/2-1/2")


@needs(GNUGO)
@pytest.mark.parametrize("options", [{"board_size": 9}, {"handicap": 3, "max_game_length": 60}])
def test_gnu_go_reaches_the_last_position_of_a_match(options):
    record = play_out(new_match("go", options))
    exported(replace(record, annotations={0: Annotation(note=AWKWARD)}), "m.sgf")
    commands = "loadsgf m.sgf\nget_komi\nlist_stones black\nlist_stones white\n"
    done = subprocess.run([GNUGO, "--mode", "gtp"], input=commands, capture_output=True, text=True)
    _, komi, *stones = done.stdout.replace("=", "").lower().split()
    assert (float(komi), sorted(stones)) == (7.5, sorted(occupied_points(last_state(record))))


@pytest.mark.parametrize("logs", [True, False])
def test_a_folder_gives_whole_matches_and_hides_what_its_site_hides(logs):
    site = {"replays": 0, "logs": logs}
    keys = {"game": "openspiel:go", "options": {"board_size": 9, "max_game_length": 6}, "deals": 1}
    folder = played(["=1+1", "two", "three"], site=site, **keys)
    assert export(folder, "all.sgf").matches == 6
    assert export(folder, "some.sgf", bots="=1+1", outcomes="loss").matches == 4
    text = Path("some.sgf").read_text(encoding="utf-8")
    assert (text.count("(;GM[1]"), "exited" in text) == (4, logs)
    assert "for openspiel:go, the name must end in .sgf, .jsonl" in refused("export", folder, "--to", "m.pgn")
