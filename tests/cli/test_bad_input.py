from pathlib import Path

import pytest

from tests.support.commands import refused
from tests.support.folders import quick_bot, sdk_bot, tournament


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"game": "chess"}, 'game: "chess" is not known; use one of: connect-four, epervier'),
        ({"game": None}, 'game: is missing; for example game = "epervier"'),
        ({"seats": 6}, "seats: Épervier is for 2 to 5 players, not 6"),
        ({"seats": 3}, "bots: a table needs 3 bots and there are 2"),
        ({"deal": 3}, "deal: unknown key; did you mean deals?"),
        ({"deals": "many"}, 'deals: must be a whole number, not "many"'),
        ({"deals": 0}, "deals: must be greater than or equal to 1"),
        ({"deals": 50_001}, "this is 100,002 matches; add --yes"),
        ({"clock": {"move": 5}}, "clock.move: unknown key; did you mean move_ms?"),
        ({"clock": {"increment_ms": 5}}, "clock.increment_ms: is added to a bank"),
        ({"options": {"max_turns": 0}}, "options.max_turns: must be a whole number from 1 to 10000"),
        ({"bots": ["gredy", "random"]}, 'bots: "gredy" is neither a built-in'),
        ({"bots": ["bots/*", "random"]}, 'bots: "bots/*" matches no'),
    ],
)
def test_a_wrong_tournament_is_refused_before_any_play(keys, message):
    assert f"cup.toml: {message}" in refused("run", tournament(**keys))
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("game = epervier", "text needs quotes"),
        ("game = “epervier”", "straight quotes"),
        ("\0", "not a text"),
    ],
)
def test_broken_toml_gets_its_likely_cause(text, hint):
    Path("cup.toml").write_text(text)
    assert hint in refused("run", "cup.toml")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ({"run": None}, "run: is missing"),
        ({"run": ""}, "run: is empty"),
        ({"run": "make && ./bot"}, "run: no shell reads this command"),
        ({"biuld": "make"}, "biuld: unknown key; did you mean build?"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_path_and_key(manifest, message):
    assert f"mine/bot.toml: {message}" in refused("match", "epervier", sdk_bot("mine", **manifest), "random")


def test_wrong_paths_and_flags_are_refused():
    assert "cup.toml: no such file" in refused("run", "cup.toml")
    assert "this is a folder" in refused("run", ".")
    assert "cannot be used as a results folder" in refused("run", tournament(), "--out", "cup.toml")
    assert "write KEY=VALUE" in refused("match", "epervier", "random", "random", "-o", "x")
    assert "neither a built-in" in refused("check", "~nobody-here/bot")
    assert "not 1" in refused("match", "epervier", "random")
    assert "does not exist" in refused("match", "epervier", "random", "random", "--record", "no/where.json")


def test_the_deals_that_marks_may_need_count_towards_the_question_of_size():
    marks = {"beats": {"random": 1}, "max_deals": 50_000}
    file = tournament(bots=[quick_bot("student"), "random"], deals=1, marks=marks)
    assert "this is 100,002 matches if every mark is too close to call; add --yes" in refused("run", file)
