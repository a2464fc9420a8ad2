"""OpenSpiel's own bots play by name, as processes that see only their view."""

import json
import tomllib

import pyspiel
import pytest

from referee.game.registry import find_game
from referee.games.openspiel.bots.mcts import MctsBot
from referee.games.openspiel.bots.offers import all_bots
from referee.games.openspiel.catalogue import playable_names
from referee.match.match import Match
from referee.protocol.messages import SeatMessages
from referee.sdk import GameState
from referee.sdk._bot import respond
from referee.v1.referee_pb2 import PlayResponse
from tests.support.commands import ROOT, referee, referee_json, refused
from tests.support.matches import scheduled_match

RPS = "openspiel:repeated_game"


def payoffs(*words):
    result = referee_json("match", *words, "--move-ms", 10_000)
    assert not result["faults"]
    return dict(zip(result["bots"], result["payoffs"], strict=True))


def test_greenberg_beats_a_weak_bot_in_a_short_match_and_the_seed_repeats_it():
    words = RPS, "openspiel:greenberg", "OpenSpiel:R226bot", "--seed"
    first, again, other = (payoffs(*words, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first["openspiel:greenberg"] > 10


def test_a_roshambo_bot_learns_from_the_rounds_of_an_opening(tmp_path):
    opening = {"game": RPS, "options": {"num_repetitions": 3}, "steps": ["Rock", "Paper"]}
    (start := tmp_path / "start.json").write_text(json.dumps(opening))
    # Copybot beats its opponent's last throw: Paper with Scissors, which loses, and then Rock with Paper.
    assert payoffs(RPS, "openspiel:copybot", "openspiel:rockbot", "--from", start)["openspiel:copybot"] == -1


def test_mcts_finds_a_mate_from_a_fen_and_the_moves_after_it(tmp_path):
    position = {"game": "openspiel:chess", "fen": "6k1/5ppp/8/8/8/8/8/R3K3 b - - 90 60"}
    (start := tmp_path / "start.json").write_text(json.dumps({"position": position, "steps": ["Kh8"]}))
    mcts = "openspiel:mcts,args=--effort 300,name=mcts"
    assert payoffs("openspiel:chess", "random", mcts, "--from", start, "--in-order")["mcts"] == 1


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("openspiel:kuhn_poker openspiel:mcts random", "this game has secrets"),
        ("openspiel:misere openspiel:mcts random -o game=kuhn_poker", "this game has secrets"),
        ("openspiel:matrix_rps openspiel:mcts random", "played in turns"),
        ("epervier openspiel:mcts random", "does not play epervier"),
        ("openspiel:chess openspiel:greenberg random", "plays only openspiel:repeated_game"),
        (f"{RPS} openspiel:greenberg random -o stage_game=matrix_pd", 'stage_game = "matrix_rps"'),
        (f"{RPS} openspiel:greenberg random -o num_repetitions=1001", "written for 1000 throws"),
        (f"{RPS} openspiel:greenburg random", "did you mean openspiel:greenberg"),
        (f"{RPS} nobody random", "neither a built-in (random, greedy, search, expert)"),
    ],
)
def test_a_bot_is_refused_a_match_that_it_cannot_play(words, reason):
    assert reason in refused("match", *words.split())


def test_the_example_tournament_has_the_43_bots_that_are_listed():
    entered = tomllib.loads((ROOT / "tournaments/roshambo.toml").read_text())["bots"]
    assert len(entered) == pyspiel.ROSHAMBO_NUM_BOTS == 43
    assert referee_json("games")["family_bots"]["openspiel"] == ["openspiel:mcts", *entered]
    assert "openspiel:greenberg" in referee("games").stdout


@pytest.mark.long
def test_mcts_follows_every_game_that_it_is_offered_for():
    refusal, played = all_bots()["openspiel:mcts"].refusal, 0
    for name in (f"openspiel:{member}" for member in playable_names()):
        if refusal(rules := find_game(name).rules.configure({})):
            continue
        print(name)  # so that a failure says which game it was
        match = Match(scheduled_match(name, rules.seats, 1))
        bots = {seat: (MctsBot("--effort", "2"), SeatMessages(match, seat)) for seat in match.seats}
        for bot, messages in bots.values():
            respond(bot, PlayResponse(**messages.match_start()))
        for turn in range(4):
            bot, messages = bots[match.advance()]
            message = PlayResponse(**messages.turn(turn))
            move = respond(bot, message).answer.move
            rebuilt = GameState(bot.match, message.turn).copy_for_search()
            assert rebuilt.spiel_state.history() == match.state.spiel_state.history()
            assert not match.try_answer(move, 1)
        played += 1
    assert played == 38
