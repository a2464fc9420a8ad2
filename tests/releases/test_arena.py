"""A release's arena folder under the present server, and a release's client talking to that server."""

import csv
import json
import re
from pathlib import Path

import pytest

from tests.releases.snapshots import StoredRows, counts_of, without_new_keys
from tests.support.arenas import invite, serving
from tests.support.commands import referee, referee_json, wait_for
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament
from tests.support.outlets import everything_told, places_that_tell

pytestmark = pytest.mark.long

SETTINGS = {"bots": ["house"], "deals": 1, "seed": None, "options": {"max_turns": 3}}
TOKEN_VARIABLE = "REFEREE_ARENA_TOKEN"


def old_standings(old, address):
    return json.loads(old.run("standings", "--from", address, "--json").stdout)


def have_played(standings, *bots):
    return set(bots) <= {row["bot"] for row in standings["standings"] if row["matches"]}


def is_final(standings):
    return standings["format"] != "ladder" and standings["complete"]


def play_a_season(old, tokens):
    """Ann enters two versions, and Bob a bot of the same name. Eve is revoked. Then the final is played."""
    flags = ("--out", "arena", "--self-signed", "--allow-unsandboxed-uploads")
    quick_bot("house", name="house")
    with old.serving(tournament(for_a_release=True, **SETTINGS), *flags) as address:
        for entrant, choice in ("Ann", "moves[0]"), ("Ann", "moves[-1]"), ("Bob", "min(moves)"):
            bot = quick_bot(f"{entrant}/mine", choice)
            old.run("submit", bot, "--to", address, "--token", tokens[entrant])
        wait_for(lambda: have_played(old_standings(old, address), "mine", "mine (Bob)"), seconds=120)
        old.run("invite", "Eve", "--out", "arena", "--revoke")
        old.run("close", "--out", "arena", "--final")
        wait_for(lambda: is_final(old_standings(old, address)), seconds=120)


@pytest.mark.timeout(480)
def test_an_arena_keeps_its_entrants_its_ladder_and_its_final(old, monkeypatch):
    tokens = {
        name: old.run("invite", name, "--out", "arena").stdout.strip() for name in ("Ann", "Bob", "Eve")
    }
    monkeypatch.setenv(TOKEN_VARIABLE, tokens["Ann"])  # a token also vouches for the arena's certificate
    play_a_season(old, tokens)
    ladder, final = StoredRows("arena"), StoredRows("arena/final")
    registry = [StoredRows("arena", table) for table in ("entrants", "bots", "versions")]
    ladder_ids, final_results = {match["id"] for match in matches("arena")}, results("arena/final")
    bobs_final_ids = {match["id"] for match in matches("arena/final") if "mine (Bob)" in match["bots"]}
    assert ladder_ids
    assert bobs_final_ids
    referee("verify", "arena")
    referee("verify", "arena/final")

    with serving("--self-signed", **SETTINGS) as arena:

        def standings():
            return referee_json("standings", "--from", arena.address)

        wait_for(lambda: is_final(standings()))
        assert counts_of(without_new_keys(standings(), final_results)) == counts_of(final_results)
        for rows in ladder, final, *registry:
            rows.assert_unchanged()
        referee("download", "--from", arena.address, "--token", tokens["Bob"], "--final")
        assert {path.stem for path in Path("records").iterdir()} == bobs_final_ids
        assert "closed" in arena.submit("Ann/mine", tokens["Ann"], status=2)

        # The ladder goes on with the bots that were submitted to the old server.
        referee("close", "--out", "arena", "--reopen")
        wait_for(lambda: (now := standings())["format"] == "ladder" and now["matches"] > len(ladder_ids))
        assert ladder_ids < {match["id"] for match in matches("arena")}
        assert not any(row["faults"] for row in standings()["standings"])
        assert {bot: row["hash"] for bot, row in arena.standings().items()} == {
            row["bot"]: row["hash"] for row in final_results["standings"]
        }
        assert "revoked" in arena.submit("Ann/mine", tokens["Eve"], status=2)
        assert "version 3" in arena.submit(quick_bot("Ann/mine", "max(moves)"), tokens["Ann"])
        arena.stop()
    assert [rows.lost() for rows in (ladder, *registry)] == [0, 0, 0, 0]
    final.assert_unchanged()
    referee("verify", "arena")


def test_the_sites_that_a_release_wrote_lose_their_secrets_before_anything_is_served(old):
    def secrets_in_sites():
        text = "".join(path.read_text() for path in Path("arena").glob("**/site/**/*.*"))
        return [secret for secret in ("secretmove", "secretprogram") if secret in text]

    quick_bot("bots/cheat", "'secretmove'")
    quick_bot("bots/broken", build="secretprogram")
    settings = SETTINGS | {"bots": ["random", "bots/*"]}
    with old.serving(tournament(for_a_release=True, **settings), "--out", "arena") as address:
        wait_for(lambda: have_played(old_standings(old, address), "cheat"), seconds=120)
        old.run("close", "--out", "arena", "--final")
        wait_for(lambda: is_final(old_standings(old, address)), seconds=120)
    old.run("close", "--out", "arena", "--reopen")  # so that nothing else publishes the final again
    assert secrets_in_sites() == ["secretmove", "secretprogram"]

    with serving(**settings) as arena:
        assert secrets_in_sites() == []
        told = everything_told(arena, None, [matches("arena/finals/1")[0]["id"]], "cheat")
        assert [asked for asked, text in told.items() if re.search("secretmove|secretprogram", text)] == []
        assert "broken</strong> · the cause is not public" in told["/finals/1/index.html"]
        arena.stop()
    assert "secretprogram" in results("arena/finals/1")["not_entered"][0]["cause"]
    referee("verify", "arena/finals/1")
    with serving(**settings) as arena:
        assert "Writing the pages" not in Path("arena.log").read_text()
        arena.stop()


def test_the_names_of_a_class_list_leave_a_releases_pages_and_no_match_is_lost(old):
    Path("class.csv").write_text("Name,Student number\nAnn Lee,21904512\nBob Secretname,21904513\n")
    printed = old.run("invite", "--list", "class.csv", "--out", "arena").stdout
    quick_bot("house", name="house")
    flags = ("--out", "arena", "--allow-unsandboxed-uploads")
    with old.serving(tournament(for_a_release=True, **SETTINGS), *flags) as address:
        for row in csv.DictReader(printed.splitlines()):
            old.run("submit", quick_bot("python"), "--to", address, "--token", row["token"])
        wait_for(lambda: have_played(old_standings(old, address), "python (Bob Secretname)"), seconds=120)
        old.run("close", "--out", "arena", "--final")
        wait_for(lambda: is_final(old_standings(old, address)), seconds=120)
    counts = stored("arena"), stored("arena/final")
    ids = [match["id"] for match in matches("arena/final") if "Secretname" in str(match["bots"])]

    with serving(**SETTINGS) as arena:
        told = everything_told(arena, None, ids, "python 2")
        assert places_that_tell(told, ["secretname", "2190451"]) == []
        assert all("python 2" in told[f"/replays/{match_id}.js"] for match_id in ids)
        assert arena.standings()["python 2"]["matches"] == len(ids)
        arena.stop()
    assert (stored("arena"), stored("arena/final")) == counts
    for folder in "arena", "arena/final":
        referee("verify", folder)


def test_the_old_client_submits_reads_downloads_and_connects(old, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, invite("Ann"))
    quick_bot("house", name="house")
    with serving("--self-signed", **SETTINGS) as arena:
        assert "Accepted: mine" in old.run("submit", quick_bot("mine"), "--to", arena.address).stdout
        refusal = old.run("submit", quick_bot("cheat", "'z9'"), "--to", arena.address, status=1).stdout
        assert "z9" in refusal
        arena.wait_for_matches("mine", 2)
        assert have_played(old_standings(old, arena.address), "house", "mine")
        assert "mine" in old.run("standings", "--from", arena.address).stdout

        old.run("download", "--from", arena.address, "--last", 2)
        records = list(Path("records").iterdir())
        assert len(records) == 2
        for record in records:
            referee("verify", record)

        with old.running("connect", sdk_bot("remote"), "--to", arena.address):
            assert not arena.wait_for_matches("Ann (remote)", 2)["faults"]
