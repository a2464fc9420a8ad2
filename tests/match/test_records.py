import json
from pathlib import Path

import pytest

from referee.match.record_file import write_record
from tests.support.commands import referee, refused
from tests.support.matches import random_record


def saved(change=lambda record: None):
    record = json.loads(write_record(random_record(seats=3)))
    change(record)
    Path("match.json").write_text(json.dumps(record), encoding="utf-8-sig")
    return "match.json"


def first(record, key):
    return next(step for step in record["history"] if key in step)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: first(r, "move").update(move="z9"), "not one of the legal moves"),
        (lambda r: first(r, "roll")["roll"].__setitem__(0, first(r, "roll")["roll"][0] % 6 + 1), "a roll of"),
        (lambda r: r["details"]["grid"][0].__setitem__(1, 7), "details"),
        (lambda r: r.update(ranks=[3, 3, 3]), "ranks"),
        (lambda r: r["history"].pop(), "the history stops"),
        (lambda r: r["history"].append(r["history"][0]), "goes on after"),
        (lambda r: r["bots"].reverse(), "id"),
        (lambda r: first(r, "ms").update(ms=2), "digest"),
    ],
)
def test_verify_catches_any_change(change, cause):
    assert cause in referee("verify", saved(change), status=1).stdout


def test_an_untouched_record_verifies_and_replays_board_by_board():
    assert "verified 1 match" in referee("verify", saved()).stdout
    shown = referee("replay", "match.json").stdout
    assert "Round 3: seat 3 is the hawk." in shown
    assert shown.count("a b c d e f g h") > 50


def test_a_newer_record_or_some_other_file_is_bad_input():
    assert "upgrade" in refused("verify", saved(lambda record: record.update(version=99)))
    assert "not a match record" in refused("verify", saved(lambda record: record.pop("seed")))
    assert "no such file" in refused("verify", "nowhere.json")
