"""Games from other packages, through the commands."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import browsing, needs_chromium
from tests.support.commands import ROOT
from tests.support.folders import matches, quick_bot, sdk_bot, stored, tournament
from tests.support.pages import code_blocks

WIDE = ("--move-ms", 20_000, "--start-ms", 60_000)


def test_a_broken_game_is_named_and_does_not_stop_the_others(with_plugins):
    listed = json.loads(with_plugins("games", "--json").stdout)
    assert {"bids", "epervier", "strategie"} <= {game["name"] for game in listed["games"]}
    assert listed["broken"].keys() == {"missing", "misnamed"}
    assert "No module named 'no_such_module'" in with_plugins("games").stderr
    assert (
        "the game missing (no_such_module:Game) is broken"
        in with_plugins("rules", "missing", status=2).stderr
    )
    assert "all bid at once" in with_plugins("rules", "bids").stdout


def test_a_built_in_bot_plays_though_its_game_prints_as_it_loads(with_plugins):
    Path("site/loud.py").write_text(
        "import os, sample_games\n"
        "from referee.game import BuiltInBot, Game\n"
        "from referee.sdk import Bot\n"
        "class First(Bot):\n"
        "    def __init__(self): os.write(1, b'tables loaded\\n')\n"
        "    def choose(self, turn): return turn.moves[0]\n"
        "game = Game(sample_games.Bids, bots={'first': BuiltInBot('loud:First')})\n"
    )
    words = ("bids", "first", "random", "--json", *WIDE)
    played = with_plugins("match", *words, entry_points={"bids": "loud:game"})
    assert json.loads(played.stdout)["faults"] == []


def test_a_sound_game_keeps_the_contract_with_ten_seats(with_plugins):
    assert "keeps the contract" in with_plugins("games", "--test", "bids", "--seats", 10).stdout


def test_the_game_in_the_docs_keeps_the_contract(with_plugins):
    Path("site/nim.py").write_text(code_blocks(ROOT / "docs/game-makers/add-a-game.md", "python")[0])
    shown = with_plugins("games", "--test", "nim", "-o", "sticks=9", entry_points={"nim": "nim:Nim"}).stdout
    assert "keeps the contract" in shown


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        ("shows-cards", "depends on a secret"),
        ("shows-who-has-bid", "before all the seats had chosen"),
        ("shares-a-list", "must return new lists"),
        ("uses-random", "went two ways"),
        ("repeats-a-move", "listed twice"),
        ("raises", "ZeroDivisionError"),
    ],
)
def test_the_tests_of_a_game_find_each_kind_of_mistake(with_plugins, game, problem):
    assert problem in with_plugins("games", "--test", game, status=1).stdout


def test_both_transports_get_plain_data_and_no_seat_learns_a_bid_early(with_plugins):
    over_grpc = sdk_bot(
        "grpc",
        "from referee.sdk import plain_data\n"
        "view = plain_data(turn.view)\n"
        "assert view['cards'].count('?') == 2 and type(view['scores'][0]) is int\n"
        "return turn.moves[plain_data(self.match.options)['rounds'] - 1]",
        games="*",
    )
    over_stdio = quick_bot("stdio", "moves[len(turn['view']['plain']['cards']) - 2]", games=["bids"])
    last = quick_bot("last", games=["bids"])
    words = ("bids", over_grpc, over_stdio, last, "--in-order", "-o", "chatty=true", *WIDE)
    result = json.loads(
        with_plugins("match", *words, "--json", "--record", "m.json", "--traffic", "log").stdout
    )
    assert (result["faults"], result["decisions"]) == ([], 9)
    lines = [line.partition("seat 3 <- ")[2] for line in Path("log").read_text().splitlines()]
    turns = [json.loads(line)["turn"] for line in lines if line.startswith('{"turn"')]
    assert [len(turn["events"]) for turn in turns] == [0, 1, 1]  # only the rounds that are over
    assert turns[1]["events"][0]["plain"]["bids"][:2] == ["<b>2</b>", "1"]
    with_plugins("verify", "m.json")
    assert "(by chance)" in with_plugins("replay", "m.json").stdout


@pytest.mark.long
@needs_chromium
def test_a_tournament_at_six_seats_survives_stray_prints_and_gets_a_site(with_plugins):
    bots = [quick_bot(f"bot{n}", f"moves[{n % 3}]", games="*") for n in range(6)]
    cup = tournament(game="bids", seats=6, bots=bots, deals=1, options={"chatty": True}, language="fr")
    assert "stray" not in with_plugins("run", cup).stdout.partition("Match")[2]
    with_plugins("verify", "results/cup")
    assert [match["faults"] for match in matches()] == [[]] * 6
    with browsing() as page:
        page.goto(Path("results/cup/site/match.html").resolve().as_uri() + f"#id={matches()[0]['id']}&step=1")
        expect(page.locator(".story")).to_contain_text("Tirage au sort")
        page.keyboard.press("End")
        expect(page.locator("main")).to_contain_text("<i>fine</i>")
        expect(page.locator(".story")).to_contain_text("<b>2</b>")
        expect(page.locator(".position")).not_to_contain_text("?")
        page.locator("#viewer").select_option("2")
        expect(page.locator(".position")).to_contain_text("?")


@pytest.mark.long
def test_a_games_own_bug_is_blamed_on_it_and_costs_no_bot(with_plugins):
    bots = [quick_bot(name, games="*") for name in ("a", "b")]
    assert "a bug in the game" in with_plugins("match", "raises", *bots, *WIDE, status=3).stderr
    said = with_plugins("run", tournament(game="raises", bots=bots), "--jobs", 1, status=3).stderr
    assert "could not be played in 3 attempts" in said
    assert "a bug in the game" in said
    assert stored() == 0


@pytest.mark.long
def test_results_name_a_game_that_is_no_longer_installed(with_plugins):
    with_plugins("run", tournament(game="bids", bots=["random", "random"], deals=1))
    said = with_plugins("verify", "results/cup", status=2, entry_points={}).stderr
    assert 'a game that is not available here: "bids"' in said
