"""Deadlines, extensions, and which of an entrant's bots play."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from referee.arena.extensions import extend_until
from referee.inputs.errors import InputError
from referee.inputs.times import read_time, show_time, write_time
from referee.store.arena_state import ArenaState
from referee.store.deadlines import Deadlines
from referee.store.entrants import REMOTE, Entrants, Version
from referee.store.opening import open_store
from referee.store.teams import Teams
from referee.tournament.config import load_tournament
from referee.translations.message import message_of, translate
from tests.support.commands import referee, refused


@pytest.fixture
def store():
    with open_store(Path("arena"), create=True) as opened:
        for name in "Ann", "Bob":
            Entrants(opened).invite(name)
        yield opened


def submit(store, entrant, bot, content="hash"):
    entrants = Entrants(store)
    own = entrants.named(entrant)
    entrants.add(own, bot, Version(bot, entrants.next_number(own, bot), content, "1.zip", datetime.now(UTC)))


def finalists(store, most=1):
    return [version.bot for _, version in Entrants(store).finalists(most)]


def test_an_entrants_latest_bot_plays_the_final_unless_it_chooses_another(store):
    entrants = Entrants(store)
    for entrant, bot in ("Ann", "a"), ("Ann", "b"), ("Bob", "c"), ("Ann", "d"), ("Ann", "b"):
        submit(store, entrant, bot)
    submit(store, "Ann", "remote", REMOTE)
    assert (finalists(store), finalists(store, 2)) == (["c", "b"], ["c", "d", "b"])
    entrants.choose(entrants.named("Ann"), "a")
    assert (finalists(store), finalists(store, 2)) == (["a", "c"], ["a", "c", "b"])
    with pytest.raises(InputError, match="no bot of yours"):
        entrants.choose(entrants.named("Bob"), "a")


def test_a_withdrawn_bot_is_out_until_it_is_submitted_again(store):
    for bot in "first", "second":
        submit(store, "Ann", bot)
    assert "did you mean second" in refused("withdraw", "secnod", "--out", "arena")
    assert "second, of Ann" in referee("withdraw", "Second", "--out", "arena").stdout
    assert finalists(store) == Entrants(store).submitted_bots(Entrants(store).named("Ann")) == ["first"]
    submit(store, "Ann", "second")
    assert finalists(store) == ["second"]


def test_an_extension_is_for_one_entrant_and_holds_back_the_final(store):
    deadlines, (ann, bob) = Deadlines(store), map(Entrants(store).named, ("Ann", "Bob"))
    Entrants(store).set_columns("Bob", {"Email": "bob@school.test"})
    deadlines.set_deadline(read_time("2020-01-01 12:00 Europe/Paris"))
    assert deadlines.have_all_passed()
    done = referee("extend", "BOB@school.test", "--out", "arena", "--until", "2999-07-01 12:00")
    assert done.stdout == "Bob may submit until 2999-07-01 12:00 Europe/Paris.\n"
    ArenaState(store).close(call_final=False)
    assert (deadlines.is_open(ann), deadlines.is_open(bob), deadlines.have_all_passed()) == (
        False,
        True,
        False,
    )
    assert "gives no more time" in refused("extend", "Ann", "--out", "arena", "--until", "2021-01-01 00:00")
    assert "did you mean Ann" in refused("extend", "Anne", "--out", "arena", "--hours", 1)
    referee("extend", "Bob", "--out", "arena", "--cancel")
    assert not deadlines.is_open(bob)


def test_hours_count_from_a_deadline_that_is_still_to_come(store):
    Deadlines(store).set_deadline(read_time("2999-01-01 12:00 UTC"))
    assert "2999-01-03 00:00 UTC" in referee("extend", "Ann", "--out", "arena", "--hours", 36).stdout


def test_reopening_lifts_a_deadline_that_has_passed_but_not_the_next(store):
    deadlines = Deadlines(store)
    deadlines.set_deadline(datetime.now(UTC) - timedelta(days=2))
    referee("close", "--out", "arena", "--reopen")
    assert (deadlines.is_open(), deadlines.have_all_passed()) == (True, False)
    deadlines.set_deadline(datetime.now(UTC) - timedelta(days=1))
    assert not deadlines.is_open()


@pytest.mark.parametrize(
    "written",
    [
        "2027-07-01T23:59:00+02:00",
        "2027-07-01 21:59:00Z",
        '"2027-07-01 23:59 Europe/Paris"',
        '"2027-07-01 23h59 europe/paris"',
        '"2027-07-01 23:59 UTC+2"',
        '"2027-07-01 17:59 -0400"',
    ],
)
def test_a_deadline_may_be_written_in_any_usual_way(written):
    Path("a.toml").write_text(f'game = "epervier"\n[arena]\ndeadline = {written}\n')
    deadline = load_tournament("a.toml").settings.arena.deadline
    assert show_time(deadline, UTC) == "2027-07-01 21:59 UTC"
    assert show_time(read_time(write_time(deadline))) == show_time(deadline)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("deadline = 2027-07-01T23:59:00", "needs its time zone"),
        ("deadline = 2027-07-01", "a date, a time and a time zone"),
        ('deadline = "2027-07-01 23:59 CET"', "as a place or an offset"),
        ('deadline = "2027-07-01 23:59 Mars/Olympus"', "is not known"),
        ('deadline = "2027-02-30 23:59 UTC"', "not a possible time"),
        ("final_at_deadline = true", "needs a deadline"),
    ],
)
def test_an_unclear_deadline_is_refused(line, cause):
    Path("a.toml").write_text(f'game = "epervier"\n[arena]\n{line}\n')
    with pytest.raises(InputError, match=cause):
        load_tournament("a.toml")


@pytest.mark.parametrize(
    "typed",
    ["demain", "2027-02-30 12:00", "1027-03-01 12:00", "2027-03-01 9:00 CET", "2027-03-01 12:00 A/B"],
)
def test_an_unclear_extension_is_refused_in_french_too(store, typed):
    with pytest.raises(InputError) as refusal:
        extend_until(store, Entrants(store).named("Ann"), typed)
    assert re.search("fuseau horaire|date possible", translate(message_of(refusal.value), "fr"))


def test_a_closure_says_why_and_since_when(store):
    deadlines, ann = Deadlines(store), Entrants(store).named("Ann")
    ArenaState(store).close(call_final=False)
    assert deadlines.closure(ann) == ("organiser", ArenaState(store).closed_at)
    deadline, until = read_time("2020-01-01 12:00 UTC"), read_time("2020-01-03 12:00 UTC")
    deadlines.set_deadline(deadline)
    deadlines.extend(ann, until)
    assert (deadlines.closure(), deadlines.closure(ann)) == (("deadline", deadline), ("extension", until))


def test_an_earlier_version_is_entered_again_under_the_bots_present_name(store):
    entrants, ann = Entrants(store), Entrants(store).named("Ann")
    submit(store, "Ann", "mine", "first")
    entrants.add(ann, "mine", Version("Falcon", 2, "second", "2.zip", datetime.now(UTC)))
    entrants.restore(ann, "mine", 1)
    assert [version[:3] for _, version in entrants.playing()] == [("Falcon", 3, "first")]
    with pytest.raises(InputError, match="no version 1 of"):
        entrants.restore(entrants.named("Bob"), "mine", 1)


def owners(store):
    return sorted((version.bot, entrant.name) for entrant, version in Entrants(store).finalists(3))


def test_a_teams_bot_stands_for_each_member_and_stays_with_most_of_them(store):
    entrants, teams = Entrants(store), Teams(store)
    entrants.invite("Cid")
    ann, bob, cid = map(entrants.named, ("Ann", "Bob", "Cid"))
    submit(store, "Ann", "ours")
    teams.assign({ann: "Red", bob: "red", cid: "Red"})
    submit(store, "Bob", "ours")
    assert owners(store) == [("ours", "Ann"), ("ours", "Bob"), ("ours", "Cid")]
    assert [version.number for _, version in entrants.versions(cid)] == [1, 2]
    Deadlines(store).extend(bob, read_time("2999-01-01 12:00 UTC"))
    assert set(Deadlines(store).extensions()) == {ann.id, bob.id, cid.id}

    teams.assign({ann: "Red", bob: "Blue", cid: "Blue"})
    assert owners(store) == [("ours", "Bob"), ("ours", "Cid")]
    entrants.revoke("Bob")
    assert owners(store) == [("ours", "Cid")]
