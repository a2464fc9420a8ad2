"""A team in a running arena, as its members and the organiser see it."""

import csv
import re

import pytest

from tests.support.arenas import invite_class, serving, wait_for_final
from tests.support.commands import referee
from tests.support.folders import quick_bot
from tests.support.web_client import Client

CLASS = "Name,Team\nAnn Lee,Red\nBob Ray,Red\nCid Fox,Blue\nDan Oak,Blue\nEve Elm,\n"


def grades():
    rows = csv.DictReader(referee("grades", "--out", "arena").stdout.splitlines())
    return [(row["bot"], row["version"], row["mark"], row["note"].partition(" at ")[0]) for row in rows]


@pytest.mark.long
def test_a_team_shares_its_bot_its_refusals_and_its_mark():
    ann, bob, cid, dan, eve = invite_class(CLASS, "--teams")
    teacher = referee("invite", "--organiser", "--out", "arena").stdout.strip()
    with serving(marks={"entered": 8}) as arena:

        def names_shown(query):
            return re.findall(
                r'class="left bot">(\w+)', Client(arena, teacher).request(f"/organiser?{query}").text
            )

        arena.submit(quick_bot("ann/python"), ann, "--name", "Falcon")
        assert "Falcon plays as version 2" in arena.submit(quick_bot("bob/python", "moves[-1]"), bob)
        arena.submit(quick_bot("cheat", "'z9'"), cid, status=1)
        assert "z9" in Client(arena, dan).request("/me").text
        arena.submit(quick_bot("gone"), eve)
        referee("withdraw", "gone", "--out", "arena")
        assert [names_shown(query) for query in ("show=in", "show=refused", "search=ray+falcon")] == [
            ["Ann", "Bob"],
            ["Cid", "Dan"],
            ["Bob"],
        ]
        referee("close", "--out", "arena", "--final")
        wait_for_final()
        assert "Mark in final 1" in Client(arena, ann).request("/me").text
    expected = (
        [("Falcon", "2", "8.0", "")] * 2 + [("", "", "0", "upload refused")] * 2 + [("", "", "", "withdrawn")]
    )
    assert grades() == expected
    invite_class(CLASS + "Fay Ash,Red\n")
    assert grades() == [*expected, ("", "", "", "invited after this final")]
