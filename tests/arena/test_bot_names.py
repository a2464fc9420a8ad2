"""Nothing from the class list is public, in a new arena or in one whose bots already show their owners."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from referee.arena.server.bot_names import BotNames
from referee.store.entrants import Entrants, Version
from referee.store.opening import open_store
from tests.support.arenas import invite, invite_class, serving, wait_for_final
from tests.support.commands import referee
from tests.support.folders import matches, quick_bot, results
from tests.support.outlets import everything_told, places_that_tell
from tests.support.web_client import Client

CLASS = """Name,Student number,Email
Zoé Martinez,21904512,z.martinez@school.test
Zoé Martin,21904513,zm13@school.test
Zoé Martin,21904514,zm14@school.test
Li Wei,21904515,lw15@school.test
"""


def test_a_name_shows_a_student_only_if_that_student_typed_it():
    tokens = invite_class(CLASS)
    with open_store(Path("arena")) as store:
        entrants = Entrants(store)
        martinez, martin, _, li = map(entrants.entrant, tokens)

        def enter(entrant, upload_name, typed=""):
            name = BotNames(store).name_for(entrant, upload_name, typed)
            number = entrants.next_number(entrant, upload_name)
            entrants.add(entrant, upload_name, Version(name, number, "hash", "1.zip", datetime.now(UTC)))
            return name

        assert [enter(own, "python") for own in (martinez, martin, martin)] == [
            "python",
            "python 2",
            "python 2",
        ]
        revealing = ["MARTINEZ_tp3", "zoeBot-v2 Zoe", "bot 21904512", "z.martinez", "for Wei", "ZM13"]
        assert [enter(martinez, name) for name in revealing] == [f"bot {number}" for number in range(1, 7)]
        assert [enter(li, name) for name in ("li", "linear")] == ["bot 7", "linear"]
        assert enter(li, "Li Wei (remote)") == "bot 1 (remote)"

        assert enter(martinez, "python", "Zoé Martinez") == "Zoé Martinez"
        assert enter(martinez, "python") == "Zoé Martinez"
        assert enter(martinez, "python", "python") == "python"
        assert enter(martin, "python", "Beats Li Wei") == "python 2"
        assert enter(martin, "python", "linear") == "linear 2"


@pytest.mark.parametrize(
    ("row", "upload_name"),
    [
        ("Marie Dupont,", "dupont_marie"),
        ("Marie Dupont,e2201", "e2201_v2"),
        ("Marie Dupont,e2201", "tp-2201"),
        ("Marie Dupont,0004512", "4512"),
        ("Marie Dupont,md7", "md7bot"),
        ("Léa Roy,", "leabot"),
        ("Li Wu,", "LiBot"),
        ("李 伟,", "李 伟 (remote)"),
        ("李伟,", "李伟的程序"),
    ],
)
def test_a_files_name_is_not_public_if_it_has_anything_of_its_owners_row(row, upload_name):
    token, _ = invite_class(f"Name,Compte ENT,Language\n{row},python\nOmar Haddad,e9999,python\n")
    with open_store(Path("arena")) as store:
        owner = Entrants(store).entrant(token)
        assert BotNames(store).name_for(owner, upload_name).startswith("bot 1")
        assert BotNames(store).name_for(owner, "python") == "python"


@pytest.mark.long
def test_bots_that_show_their_owners_are_renamed_with_all_their_matches():
    """The entrants have public nicknames, until a class list says who they are."""
    tokens = [invite(name) for name in ("Amandine", "Zacharie", "Melchior")]
    settings = {"seats": 3, "format": "swiss", "rounds": 3, "bots": [quick_bot("house"), "random", "greedy"]}
    with serving(**settings) as arena:
        arena.submit(quick_bot("Amandine_21904512"), tokens[0])
        arena.submit(quick_bot("his", "moves[-1]"), tokens[1], "--name", "house")
        arena.submit(quick_bot("own", name="Melchior the great"), tokens[2])
        for bot in "Amandine_21904512", "house (Zacharie)":
            arena.wait_for_matches(bot)
        referee("close", "--out", "arena", "--final")
        wait_for_final()
        arena.stop()
    before = {folder: (results(folder), matches(folder)) for folder in ("arena", "arena/final")}
    old_id = next(match["id"] for match in matches("arena/final") if "house (Zacharie)" in match["bots"])
    invite_class("Name,Student number\nAmandine,21904512\nZacharie,21904513\nMelchior,21904514\n")

    with serving(**settings) as arena:
        wait_for_final()
        told = everything_told(arena, None, [old_id, matches("arena")[0]["id"]], "house 2")
        assert places_that_tell(told, ["amandine", "zacharie", "2190451"]) == []
        assert "house 2" in told[f"/replays/{old_id}.js"]
        assert "/me/matches/" in Client(arena, tokens[1]).request("/me/matches").text
        referee("download", "--from", arena.address, "--token", tokens[1], "--final", "--last", 1)
        referee("verify", next(Path("records").iterdir()))
        arena.stop()
    new_names = {"Amandine_21904512": "bot 1", "house (Zacharie)": "house 2"}
    for folder, (old_results, old_matches) in before.items():
        referee("verify", folder)
        assert {row["bot"]: row["matches"] for row in results(folder)["standings"]} == {
            new_names.get(row["bot"], row["bot"]): row["matches"] for row in old_results["standings"]
        }
        assert [match["details"] for match in matches(folder)] == [match["details"] for match in old_matches]
    assert "Zacharie,21904513,house 2," in Path("arena/finals/1/grades.csv").read_text()
