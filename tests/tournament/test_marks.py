"""Marks: the duels against fixed opponents, and the points for rank."""

import random

import pytest

from referee.match.scheduled import BotId
from referee.tournament.config import load_tournament
from referee.tournament.duels import Duels
from referee.tournament.entries import find_entries
from referee.tournament.public_view import public_results
from referee.tournament.run import draft_state
from referee.tournament.schedule import scheduler_of
from referee.tournament.tabulate import describe
from referee.tournament.tally import Tally, by_deal
from tests.support.commands import referee, refused
from tests.support.folders import matches, quick_bot, results, stored, tournament
from tests.support.tallies import AnyGame, result
from tests.support.zips import MANIFEST, bot_files, write_files, zip_bytes

SCHEME = {"entered": 8, "beats": {"rival": 4}, "rank": 2}
FURTHEST_UP = "max(moves, key=lambda move: int(move.split('-')[-1].split(':')[0][1:]) if '-' in move else 0)"


def state_of(students, owners=None, **keys):
    bots = tuple(BotId(name, "0") for name in ("rival", *students))
    settings = {"game": "epervier", "marks": SCHEME} | keys
    return load_tournament(settings).initial_state(bots, (), bots[:1], owners)


def duels_after(chances, varies=True, **keys):
    """Made-up duels, in which each student wins a match with the given chance."""
    state, lots, played = state_of(chances, **keys), random.Random(1), {}
    duels, scheduler = Duels(state), scheduler_of(state)

    class Store:
        result = played.__getitem__

    for stage in duels.stages(Store):
        for match in (match for table in stage for match in scheduler.matches(table)):
            names = [bot.name for bot in match.bots]
            (student,) = set(names) - {"rival"}
            own = 1 if lots.random() < chances[student] else -1
            assert match.key not in played
            payoffs = [own if name == student else 0 for name in names]
            played[match.key] = result(match.deal, names, payoffs, moves=None if varies else "the same")
    return state, duels


def described(state, winners_and_losers=(), duels=None):
    tally = Tally(AnyGame({}, 2), (bot.name for bot in state.bots))
    for deal in by_deal(result(deal, pair, (1, 0)) for deal, pair in enumerate(winners_and_losers)):
        tally.add_deal(deal)
    return describe(state, tally, 0, duels, with_luck=False)


def marks_in(outcome):
    return {row.bot: row.mark for row in outcome.standings}


def challenges(chances, **keys):
    state, duels = duels_after(chances, **keys)
    return {bot: mark.beats[0] for bot, mark in marks_in(described(state, duels=duels)).items() if mark}


def test_only_a_close_duel_gets_more_deals_and_it_stops_at_the_limit():
    found = challenges({"strong": 1, "weak": 0, "better": 0.65, "equal": 0.5})
    assert {bot: (own.verdict, own.points) for bot, own in found.items()} == {
        "strong": ("won", 4),
        "weak": ("lost", 0),
        "better": ("won", 4),
        "equal": ("close", 0),
    }
    assert found["strong"].matches == found["weak"].matches == 20
    assert 20 < found["better"].matches < found["equal"].matches == 640


def test_a_copy_of_the_opponent_seldom_beats_it():
    found = challenges({f"copy {number}": 0.5 for number in range(200)}, marks=SCHEME | {"max_deals": 40})
    assert sum(own.verdict == "won" for own in found.values()) <= 200 / 40


def test_where_nothing_varies_the_first_stage_decides():
    (level,) = challenges({"same": 0.5}, varies=False).values()
    assert level.matches == 20
    assert level.verdict != "close"


@pytest.mark.parametrize("seatings", ["rotations", "all"])
def test_the_opponent_takes_every_other_seat_and_the_student_has_each_seat_once(seatings):
    (challenge,) = challenges({"strong": 1}, seats=4, seatings=seatings).values()
    assert (challenge.verdict, challenge.matches, challenge.lead) == ("won", 40, 1)


def rank_points(order, owners=None):
    """Each bot beats those after it."""
    state = state_of([bot for bot in order if bot != "rival"], owners, marks={"rank": 6})
    pairs = [(bot, other) for place, bot in enumerate(order) for other in order[place + 1 :]]
    return {bot: mark and mark.total for bot, mark in marks_in(described(state, pairs)).items()}


def test_the_points_for_rank_fall_evenly_among_the_students_alone():
    assert rank_points(["a", "b", "rival", "c", "d"]) == {"a": 6, "b": 4, "rival": None, "c": 2, "d": 0}
    assert rank_points(["rival", "a"]) == {"rival": None, "a": 6}


def test_a_student_with_two_bots_takes_one_place():
    points = rank_points(["a1", "a2", "b", "rival", "c"], owners={"a1": 1, "a2": 1, "b": 2, "c": 3})
    assert (points["a1"], points["b"], points["c"]) == (6, 3, 0)


def drafted(*bots, **marks):
    cup = load_tournament({"game": "epervier", "bots": list(bots), "marks": marks})
    entries = find_entries(cup)
    return entries, draft_state(cup, entries)


def test_a_bot_that_is_listed_beside_a_pattern_gets_no_mark():
    for folder in "class/ann", "class/bob", "solution", "rivals/boss":
        quick_bot(folder)
    assert drafted("class/*", "solution", rank=2)[1].marked_bots == ["ann", "bob"]
    assert drafted("class/ann", "rivals/*", beats={"boss": 1})[1].marked_bots == ["ann"]


def test_the_test_student_takes_no_place_and_a_student_in_two_downloads_takes_one():
    for folder in "first/Ann Lee_1", "first/Test Student_2", "first/Bob Ray_3", "second/Ann Lee_1":
        quick_bot(f"{folder}_assignsubmission_file")
    _, state = drafted("first", "second", rank=2)
    assert state.marked_bots == ["Ann Lee", "Bob Ray", "Ann Lee (2)"]
    ann, bob, ann_again = (state.marking.owners[bot] for bot in state.marked_bots)
    assert ann == ann_again != bob


@pytest.mark.parametrize("opponent", ["greedy", "boss"])
def test_a_student_who_takes_an_opponents_name_does_not_become_it(opponent):
    quick_bot("class/ann", name=opponent)
    write_files(".", {"mine.zip": zip_bytes(bot_files("project/src/", manifest=MANIFEST + 'name = "boss"'))})
    entries, state = drafted("class/*", "mine.zip", beats={opponent: 1})
    assert [entries.students[bot].name for bot in state.marked_bots] == ["ann"]
    assert opponent not in state.marked_bots


def test_a_ladder_says_who_is_ahead_so_far_and_a_mark_is_private():
    ladder = described(state_of(["a", "b", "c"]), [("a", "rival"), ("rival", "b")])
    verdicts = {bot: mark.beats[0].verdict for bot, mark in marks_in(ladder).items() if mark}
    assert verdicts == {"a": "ahead", "b": "behind", "c": "close"}
    seen_by_a = public_results(ladder, own={"a"})
    assert [bot for bot, mark in marks_in(seen_by_a).items() if mark] == ["a"]
    assert seen_by_a.marks.most == 14


@pytest.mark.long
def test_real_bots_get_marks_that_no_classmate_changes():
    quick_bot("class/runner", FURTHEST_UP)
    quick_bot("class/idler")
    scheme = {"entered": 8, "beats": {"random": 2}, "max_deals": 10}
    keys = {"seats": 3, "deals": 1, "options": {"max_turns": 4}, "sandbox": "off"}
    printed = referee("run", tournament(marks=scheme, bots=["class/*"], **keys))
    rows = {row["bot"]: row for row in results()["standings"]}
    marks = {bot: row["mark"] and row["mark"]["total"] for bot, row in rows.items()}
    assert marks == {"runner": 10, "idler": 8, "random": None}
    assert "Mark/10" in printed.stdout
    assert rows["runner"]["matches"] == 3  # the duels are not in the standings
    assert results()["matches"] == results()["scheduled"] == len(matches()) == 3 + 2 * 10 * 3
    referee("verify", "results/cup")

    before = stored()
    referee("run", tournament(marks=scheme | {"entered": 5}, bots=["class/r*", "greedy"], **keys))
    assert stored() == before + 3  # only the new table is played
    assert [row["mark"]["total"] for row in results()["standings"] if row["bot"] == "runner"] == [7]


@pytest.mark.parametrize(
    ("marks", "problem"),
    [
        ({"beats": {"gredy": 1}}, 'marks: beats: no bot named "gredy" is entered'),
        ({"rank": -1}, "marks.rank"),
        ({"beats": ["greedy"]}, "marks.beats"),
    ],
)
def test_a_wrong_scheme_is_refused(marks, problem):
    assert problem in refused("run", tournament(marks=marks))
