from pathlib import Path

import pytest

from tests.support.commands import referee_json, refused

ROW = {seat: " ".join([f"{seat}{camp}"] * 8) + "\n" for seat, camp in ((1, "S"), (2, "N"), (3, "E"))}
RIVER = "~ ~ ~ = = ~ ~ ~\n"
GOOD = "# A narrow board\n" + ROW[2] * 2 + RIVER + ROW[1] * 2
MATCH = ("match", "strategie", "random", "random", "-o", "mode=quick", "-o", "board=map.txt", "--seed", 1)


def test_a_users_map_is_played_however_it_was_saved_and_comments_change_no_key():
    Path("map.txt").write_bytes(GOOD.lower().replace("\n", "\r\n").encode("utf-16"))
    first = referee_json(*MATCH, "--move-ms", 20_000)
    Path("map.txt").write_text(GOOD.replace(" ", "\t") + "\n# more\n")
    assert referee_json(*MATCH, "--move-ms", 20_000) == first
    assert not first["faults"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GOOD.replace("= =", "= ?"), 'line 4: "?" is not a square'),
        (GOOD.replace("= =", "="), "line 4: has 7 squares, and line 2 has 8"),
        (GOOD.replace("= =", "~ ~"), "line 3: the river cuts a4, in seat 2's zone, off from a1"),
        (GOOD.replace(ROW[1], "", 1), "line 5: seat 1's zone has 8 squares, and its army needs 15"),
        (GOOD + ROW[3], 'line 7: "3E" is in seat 3\'s zone, and this mode has 2 seats'),
        (GOOD * 7, "line 38: a map has at most 30 rows"),
        ("# nothing\n", "line 1: the map has no squares"),
    ],
)
def test_a_bad_map_is_refused_with_its_line_and_cause(text, cause):
    Path("map.txt").write_text(text)
    assert f"options.board: {cause}" in refused(*MATCH)


def test_a_mode_sets_the_number_of_seats():
    assert "for 3, set the option mode to three" in refused("match", "strategie", *["random"] * 3)
    assert "did you mean survivor?" in refused(
        "match", "strategie", "random", "random", "-o", "mode=survivant"
    )
