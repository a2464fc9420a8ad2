"""Tournaments and comparisons that play from a book."""

import json
from collections import Counter
from dataclasses import replace
from hashlib import blake2b
from itertools import islice
from pathlib import Path

import pytest

from referee.api import compare_bots, run_tournament
from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.scheduled import BotId
from referee.store.opening import open_store
from referee.store.tournament_state import Seed
from referee.tournament.book import CHECKED_AT_ONCE, Reading
from referee.tournament.config import load_tournament
from referee.tournament.formats import format_of
from referee.tournament.schedule import FIRST_DUEL_DEAL, scheduler_of
from referee.tournament.starts import open_book
from referee.tournament.tournament_book import with_book, with_openings
from tests.support.commands import referee
from tests.support.folders import quick_bot

pytest.importorskip("pyspiel")

CORNERS = ["x(0,0)", "x(0,1)", "x(1,1)"]
CLOCK = {"move_ms": 20_000, "start_ms": 60_000}


def noughts_and_crosses(moves=CORNERS, **keys):
    Path("book.jsonl").write_text("".join(json.dumps({"steps": [move]}) + "\n" for move in moves))
    return {"game": "openspiel:tic_tac_toe", "openings": "book.jsonl", "clock": CLOCK, "seed": 1} | keys


def go_book(entries):
    points = [column + row for column in "abcdefghijklmnopqrs" for row in "abcdefghijklmnopqrs"]
    games = (
        f"(;SZ[19];B[{points[number % 180]}];W[{points[180 + number // 180]}])" for number in range(entries)
    )
    return "\n".join(games) + "\n"


def drawn_state(keys, bots=2, seed="1"):
    tournament = with_book(load_tournament(keys), print)
    players = tuple(BotId(f"bot {number}", "") for number in range(bots))
    state = tournament.initial_state(players, (), players[:1])
    return with_openings(replace(state, seed=Seed(seed, drawn=False)), tournament, print)


def test_each_opening_is_played_from_every_seat_and_the_folder_needs_no_book():
    keys = noughts_and_crosses(bots=["random", "random"], deals=2)
    run_tournament(keys, "out", jobs=1)
    with open_store(Path("out")) as store:
        first = [result.id for result in store.results()]
    progress = []
    run_tournament(keys | {"deals": 3}, "out", jobs=1, on_progress=lambda played, _: progress.append(played))
    assert progress == [4, 5, 6]
    Path("book.jsonl").unlink()
    assert "verified 6 matches" in referee("verify", "out").stdout
    referee("report", "out")
    with open_store(Path("out")) as store:
        records = list(store.records())
    assert [record.result.id for record in records[:4]] == first
    played = Counter((record.scheduled.config.start.steps, record.result.bots[0]) for record in records)
    assert len(played) == 6
    named = {(record.result.opening, *record.scheduled.config.start.steps) for record in records}
    assert named == {(f"book.jsonl:{line}", move) for line, move in enumerate(CORNERS, 1)}
    assert {steps for steps, _ in played} == {(move,) for move in CORNERS}


def test_openings_that_come_round_again_or_are_listed_twice_narrow_no_interval():
    bots = [quick_bot(name, games=["openspiel:tic_tac_toe"]) for name in ("one", "two")]
    keys = noughts_and_crosses(CORNERS * 2, bots=bots, deals=12)
    run_tournament(keys, "out", jobs=1)
    assert json.loads(Path("out/results.json").read_text())["repeated_matches"] == 2 * (12 - 3)


@pytest.mark.parametrize(
    ("keys", "openings"),
    [
        ({"deals": 3}, 3),
        ({"deals": 3, "format": "gauntlet"}, 3),
        ({"deals": 3, "format": "swiss", "rounds": 2}, 6),
        ({"deals": 3, "format": "knockout"}, 16),
        ({"deals": 3, "interval_width": 50, "max_deals": 20}, 20),
        ({"deals": 50}, 30),
    ],
)
def test_no_format_meets_an_opening_again_before_the_book_is_used_up(keys, openings):
    Path("book.sgf").write_text(go_book(30))
    state = drawn_state({"game": "openspiel:go", "openings": "book.sgf"} | keys, bots=4)
    last_deal = format_of(state).last_deal()
    assert len({scheduler_of(state).opening(deal) for deal in range(1, last_deal + 1)}) == openings


def test_the_duels_for_marks_take_the_openings_from_the_first():
    Path("book.sgf").write_text(go_book(30))
    marks = {"beats": {"bot 0": 1}, "max_deals": 20}
    scheduler = scheduler_of(drawn_state({"game": "openspiel:go", "openings": "book.sgf", "marks": marks}))
    in_duels = [scheduler.opening(FIRST_DUEL_DEAL + number) for number in range(20)]
    assert in_duels == [scheduler.opening(deal) for deal in range(1, 21)]
    assert len(set(in_duels)) == 20


def test_the_order_comes_from_the_seed_and_not_from_how_the_book_was_saved():
    def order(text, seed, encoding="utf-8"):
        Path("book.sgf").write_text(text, encoding=encoding)
        state = drawn_state({"game": "openspiel:go", "openings": "book.sgf"}, seed=seed)
        return [config.digest for config in state.starts]

    book = go_book(20)
    backwards = "\r\n\r\n".join(reversed(book.splitlines())).replace(";", "\n;")
    assert order(book, "1") == order(backwards, "1", "utf-16")
    assert order(book, "1") != order(book, "2")


def test_a_long_book_is_read_only_as_it_is_drawn_and_a_bad_entry_is_then_left_out():
    Path("book.sgf").write_text(go_book(CHECKED_AT_ONCE + 5) + "(;SZ[19];B[zz])\n")
    notices = []
    book = open_book("book.sgf", Reading("openspiel:go", most_plies=1), notices.append)
    drawn = book.drawn(MatchConfig(book.checked[0].rules), "1")
    assert [len(config.start.steps) for config in islice(drawn, 2)] == [1, 1]
    assert len(list(drawn)) == CHECKED_AT_ONCE + 3
    (notice,) = notices
    assert f'book.sgf: line {CHECKED_AT_ONCE + 6}: "zz" is not a point' in notice


def test_a_book_gives_the_options_that_the_file_leaves_out():
    Path("book.sgf").write_text("(;SZ[9]KM[5.5];B[ee])")
    state = drawn_state({"game": "openspiel:go", "openings": "book.sgf", "options": {"komi": 7.0}})
    for config in state.config, *state.starts:
        assert (config.rules.options["board_size"], config.rules.options["komi"]) == (9, 7)


def test_a_comparison_stores_only_the_openings_that_it_reached():
    Path("book.sgf").write_text("".join(f"(;SZ[5];B[{a}{b}])\n" for a in "abcde" for b in "abcde"))
    keys = {"game": "openspiel:go", "start": "book.sgf", "clock": CLOCK, "jobs": 1}
    compare_bots("random", "random", max_pairs=2, out="out", **keys)
    Path("book.sgf").unlink()
    assert "verified 4 matches" in referee("verify", "out").stdout
    with open_store(Path("out")) as store:
        assert len(store.metadata("contest")["starts"]) == 2


def test_the_openings_of_a_folder_that_began_under_earlier_rules_keep_them():
    Path("book.jsonl").write_text('{"steps": []}')
    tournament = with_book(
        load_tournament({"game": "openspiel:quoridor", "seats": 4, "openings": "book.jsonl"}), print
    )
    assert tournament.config.rules.version > 1
    earlier = tournament.under_rules_version(1)
    state = with_openings(earlier.initial_state((BotId("a", ""), BotId("b", "")), ()), earlier, print)
    assert [config.rules.version for config in state.starts] == [1]


def test_positions_are_drawn_in_the_order_that_stored_comparisons_have():
    book = open_book(noughts_and_crosses()["openings"], Reading("openspiel:tic_tac_toe"), print)
    for seed in "abcdef":
        digests = [config.digest for config in book.drawn(MatchConfig(book.checked[0].rules), seed)]
        lots = [blake2b(digest + seed.encode()).digest() for digest in digests]
        assert lots == sorted(lots)


def test_an_arena_refuses_openings():
    with pytest.raises(InputError, match="an arena cannot"):
        load_tournament(noughts_and_crosses()).initial_state((), ())


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"openings": "missing.epd"}, "openings: missing.epd: "),
        ({"openings": "book.sgf"}, "book.sgf: is in no format of openspiel:tic_tac_toe"),
        ({"opening_plies": 2}, "cannot be cut"),
        ({"openings": None, "opening_plies": 2}, "set openings too"),
        ({"game": "openspiel:connect_four"}, 'line 1: steps: number 1, "x\\(0,0\\)", is not possible'),
    ],
)
def test_a_book_that_does_not_suit_the_tournament_is_refused(keys, cause):
    Path("book.sgf").write_text(go_book(3))
    with pytest.raises(InputError, match=cause):
        run_tournament(noughts_and_crosses(bots=["random", "random"]) | keys, "out")
    assert not Path("out").exists()
