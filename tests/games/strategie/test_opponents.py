"""Stratégie's built-in opponents, and the evaluator that shares their evaluation."""

import os
import pkgutil
import subprocess
import sys
import zlib
from functools import partial
from itertools import count
from random import Random

import pytest

from referee.bots import search
from referee.bots.random import Random as RandomBot
from referee.games.strategie.bots.evaluator import StrategieEvaluator
from referee.games.strategie.bots.opponents import StrategieExpert, StrategieGreedy
from referee.games.strategie.plugin import GAME
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.observations import masked
from referee.games.strategie.rules.options import MODES
from referee.games.strategie.rules.play import play
from referee.games.strategie.rules.position import Piece, Position
from referee.games.strategie.rules.strategie import Strategie
from referee.sdk import Deadline, MatchStart, Turn, play_match
from tests.support.commands import ROOT

POND = "2N 2N 2N 2N 2N\n" * 3 + "~ ~ = ~ ~\n" + "1S 1S 1S 1S 1S\n" * 3
CORRIDOR = "2\n" * 15 + "1\n" * 15
TABLES = [{"mode": mode, "quiet_turns": 1} for mode in MODES] + [
    {"mode": "quick", "board": POND, "winner_advances": True, "chain_mines": True, "quiet_turns": 3},
    {"mode": "quick", "board": CORRIDOR, "quiet_turns": 3},
]


def position(*armies, mode="quick"):
    """Seat 1 is to move. An army reads `flag@a1 spy@c4!`, where `!` marks a revealed piece.

    Each army has lost the rest of its pieces. Its missing specials were mines and scouts.
    """
    options, pieces, lost = Strategie.configure({"mode": mode}).settings, {}, []
    for seat, text in enumerate(armies, 1):
        held = []
        for word in text.split():
            kind, name = word.rstrip("!").split("@")
            zone, square = options.board.zones[seat], SQUARE[name]
            spare = (s for s in zone if s not in {piece.start for piece in pieces.values()})
            pieces[square] = Piece(seat, kind, square if square in zone else next(spare), word.endswith("!"))
            held.append(kind)
        while missing := options.mode.armies[seat - 1].missing(held):
            held.append(next((kind for kind in ("mine", "scout") if kind in missing), missing[0]))
            lost.append(Piece(seat, held[-1], 0))
    return Position(options, pieces, 1, options.turns_to_draw, lost=tuple(lost))


def messages(at):
    """What seat 1 is told of the match and of that position."""
    rules = Strategie(at.options, version=1)
    options, view = GAME.encoder.options(rules), GAME.encoder.view(masked(at, 1))
    match = MatchStart(seat=1, seats=rules.seats, sides=rules.sides, options={"strategie": options})
    return match, Turn(moves=at.moves(), view={"strategie": view})


def at_full_strength(name):
    arguments = () if name == "greedy" else ("--effort", "50")
    return pkgutil.resolve_name(GAME.bots[name].target)(*arguments)


def turn_of(name, at):
    bot, moves = at_full_strength(name), []
    bot.match, bot.random = messages(at)[0], Random(1)
    bot.on_match_start(bot.match)
    while at.seat == 1:
        moves.append(bot.choose(messages(at)[1]))
        assert moves[-1] in at.moves()
        at = play(at, moves[-1], [])
    return moves


def values(at):
    return StrategieEvaluator().move_values(*messages(at))


@pytest.mark.parametrize("options", TABLES)
def test_expert_and_greedy_play_legally_at_every_table(options):
    seats = MODES[options["mode"]].seats
    bots = [StrategieExpert("--effort", "2") if seat % 2 else StrategieGreedy() for seat in seats]
    result = play_match("strategie", bots, options=options)
    assert {seat for seat, move in result.decisions if "@" not in move} == set(seats)


def test_expert_beats_greedy():
    bots = [StrategieGreedy(), StrategieExpert("--effort", "3")]
    ranks = [play_match("strategie", bots, seed=seed, options={"mode": "quick"}).ranks for seed in range(3)]
    assert ranks == [(2, 1)] * 3


@pytest.mark.parametrize(
    ("name", "version", "checksum"),
    [("greedy", 2, 4075769891), ("search", 2, 3071601723), ("expert", 1, 794663593)],
)
def test_an_opponent_that_plays_differently_has_a_new_version(name, version, checksum):
    """The three share their code, so a change for one may alter the others, and their stored results."""
    bots = [at_full_strength(name), at_full_strength(name)]
    result = play_match("strategie", bots, options={"mode": "quick", "quiet_turns": 8})
    assert (GAME.bots[name].version, zlib.crc32(repr(result.decisions).encode())) == (version, checksum)


def test_greedy_takes_a_guarded_piece_and_search_sees_the_reply():
    own = "flag@a1 soldier@a2 soldier@b1 general1@e7!"
    at = position(own, "flag@j11 soldier@j10 soldier@i11 soldier@e9! spy@f8!")
    assert turn_of("greedy", at) == ["e7-e8", "e8xe9"]
    assert not any("x" in move for move in turn_of("search", at))


def test_greedy_plays_the_same_whatever_the_clock():
    def match(move_ms):
        options = {"mode": "quick", "quiet_turns": 5}
        return play_match(
            "strategie", [StrategieGreedy(), StrategieGreedy()], options=options, move_ms=move_ms
        )

    assert match(1) == match(1000)


def test_a_fixed_effort_plays_the_same_whatever_the_clock_and_the_hash_seed():
    script = (
        "import sys; from referee.games.strategie.bots.opponents import StrategieExpert as Expert\n"
        "from referee.sdk import play_match\n"
        "bots = [Expert('--effort', '9'), Expert('--effort', '1')]\n"
        "options = {'mode': 'quick', 'quiet_turns': 2}\n"
        "print(play_match('strategie', bots, options=options, move_ms=int(sys.argv[1])))"
    )
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script, n], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in ("1", "1000")
    )
    assert one == other


@pytest.mark.parametrize("move_ms", [1, 8, 30])
def test_expert_answers_soon_after_its_deadline_wherever_that_falls(monkeypatch, move_ms):
    """Every look at this timer takes 50 µs, which is about the work that `expert` does between two looks."""
    ticks, spent_ms = count(), []
    monkeypatch.setattr(search, "Deadline", partial(Deadline, timer=lambda: next(ticks) * 50e-6))

    class Timed(StrategieExpert):
        def choose(self, turn: Turn) -> str:
            began, move = next(ticks), super().choose(turn)
            spent_ms.append((next(ticks) - began) * 0.05)
            return move

    options = {"mode": "quick", "quiet_turns": 3}
    play_match("strategie", [Timed(), StrategieGreedy()], options=options, move_ms=move_ms)
    assert 0 < max(spent_ms) <= move_ms


def test_expert_lays_mines_whose_blast_spares_its_flag():
    bots = [StrategieExpert("--effort", "1"), RandomBot()]
    result = play_match("strategie", bots, options={"mode": "duel", "quiet_turns": 1})
    placed = [move.split("@") for seat, move in result.decisions if seat == 1 and "@" in move]
    (flag,) = (square for kind, square in placed if kind == "flag")
    mines = [square for kind, square in placed if kind == "mine"]
    assert mines
    assert all(abs(int(mine[1:]) - int(flag[1:])) > 1 for mine in mines)


def test_a_sniper_shoots_its_own_mine_when_enemies_stand_around_it():
    own = "flag@a1 soldier@a2 soldier@b1 sniper@e1 mine@e5"
    moves = turn_of("expert", position(own, "flag@j11 soldier@j10 general1@d5! lieutenant@f5!"))
    assert any(move.endswith("xe5") for move in moves)


def test_a_scout_is_sacrificed_to_find_the_flag_only_when_takers_can_use_that():
    own, enemy = "flag@a1 soldier@a2 soldier@b1 scout@e7", "flag@a11 lieutenant@j11 soldier@e11!"
    assert turn_of("expert", position(f"{own} soldier@a8 soldier@j8", enemy))[-1].endswith("?flag")
    assert not any("?" in move for move in turn_of("expert", position(own, enemy)))


def test_expert_defends_its_allys_flag_before_it_takes_a_better_piece():
    own = "flag@a1 soldier@a2 soldier@b1 lieutenant@f2"
    enemies = "flag@a13 soldier@a12 soldier@b13 soldier@h2!", "flag@j13 soldier@j12 scout@f4!"
    at_risk = position(own, enemies[0], "flag@j1 soldier@j6!", enemies[1], mode="teams")
    assert turn_of("expert", at_risk)[-1].endswith("xh2")
    no_flag = position(own, enemies[0], "soldier@j6!", enemies[1], mode="teams")
    assert turn_of("expert", no_flag)[-1].endswith("xf4")


def test_the_game_names_its_evaluator():
    assert pkgutil.resolve_name(GAME.evaluator) is StrategieEvaluator


@pytest.mark.parametrize("options", [TABLES[1], TABLES[3], TABLES[6]])
def test_every_legal_move_has_a_value_that_earlier_questions_do_not_change(options):
    evaluator, asked = StrategieEvaluator(), []

    class Judged(RandomBot):
        unread_fields = ()

        def choose(self, turn: Turn) -> str:
            if turn.id % 3 == 0:
                asked.append((self.match, turn, evaluator.move_values(self.match, turn)))
            return super().choose(turn)

    seats = MODES[options["mode"]].seats
    play_match("strategie", [Judged() for _ in seats], options=options | {"quiet_turns": 3})
    for match, turn, found in asked[::-2]:
        assert list(found) == list(turn.moves)
        assert StrategieEvaluator().move_values(match, turn) == found


def test_a_step_is_worth_the_best_way_to_finish_its_turn():
    at = position("flag@a1 soldier@a2 soldier@b1 soldier@j9", "flag@j11! soldier@a11 soldier@b11")
    first, then = values(at), values(play(at, "j9-j10", []))
    assert not StrategieEvaluator().continues_turn(messages(at)[1])
    assert StrategieEvaluator().continues_turn(messages(play(at, "j9-j10", []))[1])
    assert max(first, key=first.get) == "j9-j10"
    assert max(then, key=then.get) == "j10xj11"
    assert first["j9-j10"] == pytest.approx(then["j10xj11"], abs=1)


def test_blunders_are_worth_far_less_than_the_best_move():
    own, enemy = "flag@a1 soldier@j1 soldier@j2 general1@e8", "flag@j11 soldier@j10 spy@e9!"
    found = values(position(own, enemy))
    assert min(found, key=found.get) == "e8xe9"
    assert found["e8xe9"] < max(found.values()) - 4
    found = values(position(f"{own} lieutenant@b2", f"{enemy} soldier@a2!"))
    assert found["j2-j3"] < found["b2xa2"] - 20


def test_points_are_the_score_in_the_unit_of_the_values():
    points = StrategieEvaluator().points
    assert (points([2, 1], {}), points([1, 1], {}), points([1, 2, 2], {})) == (
        [0, 50],
        [25, 25],
        [50, 12.5, 12.5],
    )
