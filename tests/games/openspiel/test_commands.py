"""OpenSpiel's games as a user meets them: named, given options, and played by real bots."""

import json
import subprocess
import sys

import pytest

from referee.game.registry import find_game
from tests.support.commands import referee, referee_json, refused

STDIO_BOT = """
import json, sys

print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        assert {"information_state", "shape", "tensor", "text"} <= set(turn["view"]["plain"])
        print(json.dumps({"answer": {"id": turn["id"], "move": "Pass"}}), flush=True)
"""

SDK_BOT = """
from referee.sdk import Bot, plain_data


class Bettor(Bot):
    def choose(self, turn):
        view = plain_data(turn.view)
        assert view["tensor"][2:5].index(1) == int(view["text"][0])  # both name the bot's own card
        return "Bet"


Bettor().run()
"""


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_stdio_bot_and_an_sdk_bot_play_a_tournament_that_verifies(tmp_path):
    for name, code, transport in ("passer", STDIO_BOT, "stdio"), ("bettor", SDK_BOT, "grpc"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "bot.py").write_text(code)
        manifest = f'run = "{{python}} bot.py"\ntransport = "{transport}"\ngames = ["openspiel:*"]\n'
        (tmp_path / name / "bot.toml").write_text(manifest)
    cup, out = tmp_path / "cup.toml", tmp_path / "out"
    cup.write_text('game = "openspiel:kuhn_poker"\ndeals = 3\nbots = ["passer", "bettor"]\n')
    referee("run", cup, "--out", out)
    matches = [json.loads(line) for line in (out / "matches.jsonl").read_text().splitlines()]
    assert len(matches) == 6
    for match in matches:
        assert not match["faults"]
        assert dict(zip(match["bots"], match["details"]["returns"], strict=True)) == {
            "bettor": 1,
            "passer": -1,
        }
    referee("verify", out)
    assert "Bet" in referee("replay", out, matches[0]["id"]).stdout


def test_the_family_is_listed_and_each_game_has_a_page():
    assert "openspiel:backgammon" in referee_json("games", "openspiel")
    page = referee("rules", "openspiel:Connect-Four").stdout
    assert "| `columns` | `7` |" in page
    assert "`x0`, `x1`" in page


def test_seats_set_the_number_of_players():
    rules = find_game("openspiel:kuhn_poker").rules
    assert rules.configure({}, 3).game.num_players() == 3
    assert (rules.configure({"players": 3}).seats, rules.configure({"players": 3}).options) == (3, {})


def test_one_parameter_may_set_the_default_of_another():
    rules = find_game("openspiel:hex").rules.configure({"board_size": 3})
    assert (rules.options["num_rows"], len(rules.start().moves())) == (3, 9)


@pytest.mark.parametrize(
    ("game", "option", "problem"),
    [
        ("backgamon", None, "did you mean openspiel:backgammon?"),
        ("go(board_size=9)", None, "give its parameters as options"),
        ("catch", None, "it has one player"),
        ("tarok", None, "draws its own random numbers"),
        ("go", "size=9", "options.size"),
        ("go", "board_size=big", "must be a value like 19"),
        ("go", "board_size=99999999999", "must be a whole number from"),
        ("go", "komi=nan", "must be a finite number"),
        ("go", "board_size=50", "OpenSpiel cannot play go with board_size = 50"),
        ("connect_four", "rows=0", "OpenSpiel cannot play connect_four with rows = 0"),
        ("kuhn_poker", "players=3", "there are 2 seats"),
        ("bargaining", "instances_file=deals.txt", "it names a file"),
        ("hanabi", "random_start_player=true", "could not be replayed"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(game, option, problem):
    options = ["-o", option] if option else []
    assert problem in refused("games", "--test", f"openspiel:{game}", "--seats", 2, *options)


def test_without_the_extra_the_plugin_loads_and_says_what_to_install():
    done = run_python(
        "import sys; sys.modules['pyspiel'] = None\n"
        "from referee.game.registry import find_game, installed_games\n"
        "print(list(installed_games().families)); find_game('openspiel:chess')"
    )
    assert done.stdout == "['openspiel']\n"
    assert "InputError" in done.stderr
    assert "pip install '.[openspiel]'" in done.stderr
