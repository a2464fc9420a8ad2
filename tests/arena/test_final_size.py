import re
from collections import Counter
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from referee.arena.final_size import bounded, plan_of
from referee.match.scheduled import BotId
from referee.tournament.config import load_tournament
from referee.tournament.formats import format_of
from tests.support.arenas import serving
from tests.support.commands import referee, wait_for


def final_of(bots, **keys):
    tournament = load_tournament({"game": "epervier"} | keys)
    state = tournament.initial_state(tuple(BotId(str(number), "") for number in range(bots)), ())
    return format_of(bounded(state) if plan_of(tournament, (), 1).is_bounded else state)


@pytest.mark.parametrize(
    ("bots", "keys", "matches"),
    [
        (100, {}, 99_000),
        (301, {}, 96_320),
        (1000, {}, 100_000),
        (301, {"deals": 1}, 90_300),
        (301, {"deals": 100}, 301_000),
        (301, {"format": "round-robin"}, 903_000),
        (301, {"tables": 20_000}, 400_000),
        (2, {"deals": 451_500}, 903_000),
    ],
)
def test_a_large_final_is_bounded_unless_the_file_says_who_meets_whom(bots, keys, matches):
    assert final_of(bots, **keys).most_matches() == matches


def test_in_a_bounded_final_every_bot_has_as_many_opponents():
    tables = list(final_of(301).groups())
    assert len(set(tables)) == len(tables)
    assert Counter(Counter(bot for table in tables for bot in table).values()) == {32: 301}


@pytest.mark.long
def test_the_page_the_command_and_the_log_state_the_size_of_the_final():
    token = referee("invite", "--organiser", "--out", "arena").stdout.strip()
    bots = [f"random,name=bot{number}" for number in range(30)]
    with serving("--jobs", "1", bots=bots, deals=200, language="fr") as arena:
        browser = build_opener(HTTPCookieProcessor())
        page = browser.open(f"{arena.url}sign-in", f"token={token}".encode()).read().decode()
        assert re.search(r"compte 96\s000 matchs entre 30 bots. Elle dure jusqu’à \d[\d\s]* h", page)
        said = referee("close", "--out", "arena", "--final").stdout
        wait_for(lambda: "The final begins" in Path("arena.log").read_text(), 120)
    for text in said, Path("arena.log").read_text().partition("The final begins")[0]:
        assert re.search(r"(?s)96,000 matches between 30 bots.*\d+ days for matches of usual length", text)
