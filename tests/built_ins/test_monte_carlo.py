"""The `search` of the games that have none of their own."""

from contextlib import suppress
from random import Random

import pytest

from referee.bots.monte_carlo import MonteCarloBot, TreeSearch
from referee.bots.random import Random as RandomBot
from referee.build.built_ins import bots_that_play, find_built_in
from referee.game.registry import find_game
from referee.games.openspiel.catalogue import playable_names
from referee.sdk import Bot, GameState, play_match
from tests.support.commands import referee, referee_json, refused
from tests.support.folders import quick_bot, results, tournament
from tests.support.small_games import small_games  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_games")
WIDE = ("--move-ms", 20_000, "--start-ms", 60_000)


def search(game, effort=200):
    return MonteCarloBot(game, "--effort", str(effort))


@pytest.mark.parametrize(
    ("options", "best"),
    [({"luck": 0.7}, "toss"), ({"luck": 0.2}, "safe"), ({"luck": 0.7, "rank_by": "wins"}, "safe")],
)
def test_it_weighs_a_chance_and_plays_for_what_the_game_is_ranked_by(options, best):
    for seed in range(5):
        played = play_match("gamble", [search("gamble"), RandomBot()], options=options, seed=seed)
        assert played.decisions == ((1, best),)


def test_allies_win_a_won_game_together_against_the_best_defence():
    for seed in range(3):
        assert play_match("relay", [search("relay", 2000) for _ in range(4)], seed=seed).ranks == (1, 3, 1, 3)


def test_it_does_not_count_on_seeing_a_simultaneous_choice():
    class Second(Bot):
        def choose(self, turn):
            tree = TreeSearch(GameState(self.match, turn), Random(1))
            for _ in range(1000):
                tree.play_once(lambda: False)
            values.append(tree.root.best_branch(2).value(2))
            return turn.moves[tree.root.best_branch(2).index]

    values = []
    played = play_match("pennies", [search("pennies"), Second()])
    assert {move for _, move in played.decisions} <= {"heads", "tails"}
    assert 0.3 < values[0] < 0.7  # it would win every time if it saw the first seat's coin


def test_it_finds_the_dominant_move_of_the_prisoners_dilemma():
    game = "openspiel:matrix_pd"
    matches = [play_match(game, [search(game, 250), search(game, 250)], seed=seed) for seed in range(3)]
    assert {move for match in matches for _, move in match.decisions} == {"Defect"}


@pytest.mark.parametrize("game", ["connect-four", "openspiel:connect_four"])
def test_it_beats_random_from_either_seat_and_repeats_at_a_fixed_effort(game):
    first = play_match(game, [search(game, 100), RandomBot()])
    assert (first.ranks, play_match(game, [RandomBot(), search(game, 100)]).ranks) == ((1, 2), (2, 1))
    assert play_match(game, [search(game, 100), RandomBot()]) == first


def test_it_answers_with_no_time_at_all():
    assert play_match("connect-four", [MonteCarloBot("connect-four"), RandomBot()], move_ms=1).decisions


def test_a_playout_stops_as_soon_as_the_time_is_up():
    class Interrupted(Bot):
        def choose(self, turn):
            tree, asked = TreeSearch(GameState(self.match, turn), Random(1)), []
            tree.play_once(lambda: asked.append(1) or len(asked) == 3)
            assert (len(asked), tree.root.visits, tree.root.best_branch(1)) == (3, 0, None)
            return self.resign()

    assert play_match("connect-four", [Interrupted(), RandomBot()]).ranks == (2, 1)


def test_a_game_with_secrets_refuses_it_and_the_two_games_keep_their_own():
    assert "this game has secrets" in refused("match", "openspiel:kuhn_poker", "search", "random")
    assert bots_that_play(find_game("face-down").rules.configure({})) == ["random"]
    for game in "epervier", "strategie":
        assert f"referee.games.{game}" in find_built_in("search", game).manifest.run[-1]
    listed = {game["name"]: game["bots"] for game in referee_json("games")["games"]}
    assert listed["connect-four"] == ["random", "greedy", "search"]


def test_it_is_refused_a_game_that_keeps_a_roll_without_showing_it():
    rules = find_game("race").rules.configure({"keeps_roll": True, "most": 2})
    assert "declares_all_secrets" in find_built_in("search", "race").refusal(rules)


@pytest.mark.long
def test_it_plays_options_of_openspiel_in_a_process_and_sets_marks():
    bot = "search,args=--effort 5"
    played = referee_json("match", "openspiel:hex", bot, "random", "-o", "board_size=3", *WIDE)
    assert played["faults"] == []
    marks = {"entered": 8, "beats": {"search": 4}, "max_deals": 10}
    student = quick_bot("student", games="*")
    clock = {"move_ms": 5, "margin_ms": 10_000, "start_ms": 60_000}
    referee("run", tournament(game="connect-four", bots=[student], marks=marks, deals=1, clock=clock))
    assert {row["bot"]: row["faults"] for row in results()["standings"]} == {"search": 0, "student": 0}


@pytest.mark.long
def test_it_makes_legal_moves_in_every_openspiel_game_without_secrets():
    class Brief(MonteCarloBot):
        turns = 0

        def choose(self, turn):
            self.turns += 1
            if self.turns == 3:
                raise StopIteration
            return super().choose(turn)

    games = [find_game(f"openspiel:{name}").rules.configure({}) for name in playable_names()]
    open_games = [rules for rules in games if "search" in bots_that_play(rules)]
    for rules in open_games:
        print(rules.name)  # so that a failure says which game it was
        with suppress(StopIteration):
            play_match(rules.name, [Brief(rules.name, "--effort", "2") for _ in range(rules.seats)])
    assert len(open_games) > 40


def test_a_check_refuses_it_in_a_game_with_secrets():
    assert "search cannot play" in refused("check", "search", "--game", "openspiel:kuhn_poker")
