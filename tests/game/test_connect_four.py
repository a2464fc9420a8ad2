"""The example game, which `make test` installs as a distribution of its own."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.game.registry import find_game
from tests.support.arenas import invite, serving
from tests.support.browser import browsing, needs_chromium
from tests.support.clusters import cluster
from tests.support.commands import ROOT, referee, refused, running
from tests.support.folders import matches, quick_bot, results, tournament

EXAMPLE = ROOT / "examples/connect_four"
WIDE = ("--move-ms", 20_000, "--start-ms", 60_000)


@pytest.mark.parametrize(
    ("moves", "ranks"),
    [
        ("1212121", [1, 2]),  # a column
        ("11223374", None),  # a row that is blocked
        ("1122334", [1, 2]),  # a row
        ("12233434474", [1, 2]),  # a rising diagonal
        ("76655454414", [1, 2]),  # a falling diagonal
    ],
)
def test_four_in_a_line_win(moves, ranks):
    state = find_game("connect-four").rules.configure({}).start()
    for move in moves:
        assert state.seat
        state.play(move)
    assert (None if state.seat else state.outcome().ranks) == ranks


def test_it_keeps_the_contract_and_has_its_rules_page():
    assert "keeps the contract" in referee("games", "--test", "connect-four").stdout
    assert "seven columns" in referee("rules", "Connect Four", "--language", "fr").stdout


@pytest.mark.long
@needs_chromium
def test_a_tournament_gets_a_drawn_board_with_no_script_of_its_own():
    bots = ["greedy", "random", str(EXAMPLE / "centre_bot")]
    referee("run", tournament(game="connect-four", bots=bots, deals=3))
    assert sum(row["faults"] for row in results()["standings"]) == 0
    assert results()["standings"][0]["bot"] == "greedy"
    match = matches()[0]
    with browsing() as page:
        page.goto(Path("results/cup/site/match.html").resolve().as_uri() + f"#id={match['id']}&step=3")
        expect(page.locator(".board .piece")).to_have_count(3)
        expect(page.locator(".board .ring")).to_have_count(1)
        page.keyboard.press("End")
        expect(page.locator("tbody td")).to_have_text([*map(str, match["ranks"])])


@pytest.mark.long
@needs_chromium
def test_a_person_plays_it_by_clicking_its_columns():
    with running("play", "connect-four", "--no-browser", *WIDE) as play, browsing() as page:
        page.goto(play.stdout.readline().split()[-1])
        columns, over = page.locator(".board .choice"), page.get_by_text("The match is over")
        expect(columns).to_have_count(7)
        for _ in range(21):
            expect(columns.or_(over).first).to_be_visible()
            if not over.count():
                columns.first.click()
        expect(over).to_be_visible()
        play.terminate()
        assert "Ranking:" in play.communicate()[0]


def test_every_command_honours_the_games_of_a_manifest():
    usual, anything = quick_bot("usual"), quick_bot("anything", games="*")
    only_this = quick_bot("only", games=["connect-four", "one that is not installed"])
    referee("match", "connect-four", anything, only_this, *WIDE, "--record", "match.json")
    for words in (
        ("match", "connect-four", usual, "random"),
        ("match", "epervier", only_this, "random"),
        ("match", "connect-four", "expert", "random"),
        ("play", "connect-four", usual),
        ("compare", usual, "random", "--game", "connect-four"),
        ("rerun", "match.json", "--bot", usual, "--seat", 1),
        ("check", usual, "--game", "connect-four"),
    ):
        assert "does not play" in refused(*words)
    assert "Connect Four" not in referee("check", usual, *WIDE).stdout
    assert "in Connect Four ... ok" in referee("check", anything, *WIDE).stdout
    assert "did you mean connect-four" in refused("check", quick_bot("typo", games=["conect-four"]))


@pytest.mark.long
@needs_chromium
def test_an_arena_hosts_it():
    token = invite("Zoé")
    with serving(game="connect-four", bots=["greedy"], options={}) as arena, browsing() as page:
        assert "does not play connect-four" in arena.submit(quick_bot("usual"), token, status=1)
        assert "does not play" in refused("connect", "usual", "--to", arena.address, "--token", token)
        arena.submit(str(EXAMPLE / "centre_bot"), token)
        assert arena.wait_for_matches("centre_bot")["faults"] == 0
        page.goto(arena.url + "live.html")
        expect(page.locator(".board .piece").first).to_be_visible()


@pytest.mark.long
def test_a_cluster_plays_it():
    with cluster("cluster") as (address, add_worker):
        add_worker("worker")
        referee("run", tournament(game="connect-four", bots=["greedy", "random"]), "--cluster", address)
    assert [match["faults"] for match in matches()] == [[]] * 4
