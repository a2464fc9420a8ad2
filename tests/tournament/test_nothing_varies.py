"""Bots that always play alike, in a game with no dice."""

import json
from itertools import permutations
from pathlib import Path

import pytest

from tests.support.commands import referee, referee_json
from tests.support.folders import matches, quick_bot, results, tournament

pytest.importorskip("pyspiel")

GAME = "openspiel:tic_tac_toe"


def bots():
    return [quick_bot(name, f"moves[{index}]", games=[GAME]) for name, index in (("first", 0), ("last", -1))]


def compare(*flags):
    return ("compare", *bots(), "--game", GAME, "--move-ms", 20_000, "--start-ms", 60_000, *flags)


def write_book(openings):
    lines = [json.dumps({"game": GAME, "steps": [f"x({a})", f"o({b})"]}) for a, b in openings]
    Path("book.jsonl").write_text("\n".join(lines))
    return "book.jsonl"


OPENINGS = list(permutations(["0,0", "0,1", "1,1", "2,1"], 2))


def test_run_counts_every_match_gives_no_interval_and_says_why():
    output = referee("run", tournament(game=GAME, bots=bots(), deals=20)).stdout
    assert (results()["matches"], results()["repeated_matches"]) == (40, 38)
    assert [(row["matches"], row["interval"]) for row in results()["standings"]] == [(40, None)] * 2
    for text in (
        output,
        *(Path("results/cup", name).read_text() for name in ("summary.md", "site/index.html")),
    ):
        assert "nothing varied" in text.lower()
        assert "vary their play" in text


def test_compare_gives_no_verdict_and_says_what_to_do():
    output = referee(*compare(), status=1).stdout
    assert "INCONCLUSIVE: nothing varied" in output
    assert "--from" in output


def test_openings_that_come_round_again_add_no_certainty():
    words = compare("--from", write_book(OPENINGS), "--seed", 1)
    once, again = (referee_json(*words, "--max-pairs", pairs, status=1) for pairs in (12, 48))
    assert (again["pairs"], again["repeated_pairs"], again["verdict"]) == (48, 36, "inconclusive")
    for key in "elo", "elo_margin", "llr", "los":
        assert again[key] == pytest.approx(once[key], rel=0.03, abs=0.01), key


def test_the_order_of_the_openings_comes_from_the_seed_and_not_from_the_file():
    def played(openings, seed):
        referee(
            *compare("--from", write_book(openings), "--seed", seed, "--max-pairs", 4, "--out", "out"),
            status=1,
        )
        records = (referee_json("replay", "out", match["id"]) for match in matches("out")[::2])
        return [record["terms"]["start"] for record in records]

    assert played(OPENINGS, 1) == played(OPENINGS[::-1], 1) != played(OPENINGS, 2)
