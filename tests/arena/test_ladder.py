"""A running ladder publishes from sums. They give what every match gives, for work that does not grow."""

import asyncio
import json
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from pathlib import Path

import pytest

from referee.arena.ladder.match_log import MatchLog
from referee.arena.ladder.publishing import publish_news, tidy_match_log
from referee.arena.server.report_worker import ReportWorker
from referee.match.replay import MismatchError
from referee.report import outputs
from referee.report.verify_outputs import verify_path
from referee.store.lineups import Lineups
from referee.store.marking import Marking, MarkScheme
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches
from referee.tournament.publication import publish
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.tabulate import tabulate
from tests.support.made_up_ladder import add_table, copied, ladder_state, played, set_roster

SHORT = 'game = "epervier"\noptions = { max_turns = 2 }\n'


@pytest.fixture
def new_ladder(tmp_path):
    def make(settings=SHORT, bots=4, name="arena"):
        file = tmp_path / "arena.toml"
        file.write_text(f'bots = ["greedy", "random"]\ndeals = 3\n{settings}')
        store = stack.enter_context(open_store(tmp_path / name, create=True))
        state = ladder_state(file, bots)
        return store, set_roster(store, state, state.bots)

    with ExitStack() as stack:
        yield make


def play_all(store, state, row_of=played):
    for bots in combinations(state.bots, scheduler_of(state).table_size):
        add_table(store, state, bots, row_of)


def copies(state):
    table = Table(state.bots[: scheduler_of(state).table_size], range(1, 9))
    return partial(copied, [played(scheduled, 0.02) for scheduled in scheduler_of(state).matches(table)])


def check(store):
    results = publish_news(store)
    assert results.model_dump_json() == tabulate(store).model_dump_json()
    meetings = {(one.name, other.name): n for (one, other), n in Lineups(store).meetings().items()}
    assert meetings == Counter(pair for result in store.results() for pair in product(result.bots, repeat=2))
    return results


def logged(store):
    return [json.loads(line)["id"] for line in (store.folder / "matches.jsonl").read_text().splitlines()]


def resubmitted(state):
    return (*state.bots[:-1], state.bots[-1]._replace(hash="2"))


@pytest.mark.parametrize(
    "settings",
    [
        SHORT,
        pytest.param(SHORT + "seats = 3\n", marks=pytest.mark.long),
        pytest.param(SHORT + "luck_adjusted = true\n", marks=pytest.mark.long),
        pytest.param('game = "strategie"\noptions = { mode = "quick" }\n', marks=pytest.mark.long),
    ],
)
def test_the_sums_give_what_all_the_matches_give_through_every_change_of_roster(new_ladder, settings):
    store, state = new_ladder(settings)
    assert publish_news(store).matches == 0
    play_all(store, state, partial(played, crash_chance=0.01))
    first = check(store)
    assert all(row.interval for row in first.standings)
    assert any(row.faults for row in first.standings)
    assert bool(first.standings[0].luck_adjusted_roles) == ("luck" in settings)

    later = set_roster(store, state, resubmitted(state))
    assert 0 < check(store).matches < first.matches
    size = scheduler_of(state).table_size
    add_table(store, later, later.bots[-size:])
    add_table(store, state, state.bots[-size:])  # it began before the resubmission
    add_table(store, later, later.bots[:size])
    assert check(store).matches == verify_path(store.folder) < len(logged(store))

    set_roster(store, state, state.bots[1:])
    check(store)
    set_roster(store, state, state.bots)
    assert check(store).matches == first.matches + 2 * 3 * size == verify_path(store.folder)
    tidy_match_log(store)
    assert logged(store) == [result.id for result in store.results()]


def test_the_grades_of_a_ladder_have_the_marks_that_its_pages_show(new_ladder):
    store, state = new_ladder(bots=2)
    student, opponent = (bot.name for bot in state.bots)
    marking = Marking(MarkScheme(entered=8, beats={opponent: 4}, rank=0, max_deals=10), (opponent,))
    play_all(store, set_roster(store, replace(state, marking=marking), state.bots))
    (mark,) = (row.mark for row in check(store).standings if row.bot == student)
    assert mark.beats[0].matches == verify_path(store.folder) == 6


def test_other_settings_begin_afresh_and_the_earlier_ones_bring_their_matches_back(new_ladder):
    store, state = new_ladder(bots=2)
    play_all(store, state)
    first = check(store)
    other = set_roster(store, replace(state, config=replace(state.config, tolerated_faults=7)), state.bots)
    assert check(store).matches == 0
    play_all(store, other)
    set_roster(store, state, state.bots)
    assert check(store) == first


def test_a_table_that_never_varies_gets_no_interval_until_it_does(new_ladder):
    store, state = new_ladder(bots=2)
    copy = copies(state)
    for _ in range(3):
        add_table(store, state, state.bots, lambda scheduled: copy(scheduled)._replace(history_hash=1))
        results = check(store)
    assert (results.matches, results.repeated_matches, results.standings[0].interval) == (18, 16, None)
    add_table(store, state, state.bots, copy)
    results = check(store)
    assert results.repeated_matches == 0
    assert results.standings[0].interval


def test_a_ladder_of_poker_is_ranked_by_adjusted_payoff_from_the_same_sums(new_ladder):
    store, state = new_ladder('game = "openspiel:leduc_poker"\n')
    for _ in range(2):
        play_all(store, state, partial(played, crash_chance=0.05))
        add_table(store, state, state.bots[:2])
        results = check(store)
    assert results.ranked_by == "adjusted_payoff"
    assert all(row.adjusted_payoff_interval for row in results.standings)
    assert any(row.adjusted_payoff != row.payoff for row in results.standings)
    set_roster(store, state, resubmitted(state))
    assert check(store).matches == verify_path(store.folder)


def test_every_file_is_the_one_that_report_writes_and_the_list_has_the_latest(new_ladder, monkeypatch):
    def files():
        paths = [*store.folder.glob("site/**/*.*"), *store.folder.glob("*.[jcmx][sdm]*")]
        return {path: path.read_bytes() for path in paths}

    monkeypatch.setattr(outputs, "MOST_LISTED_ON_LADDER", 10)
    store, state = new_ladder()
    for _ in range(2):
        play_all(store, state, copies(state))
        publish_news(store)
    from_sums = files()
    publish(store, outputs.write_outputs)
    assert files() == from_sums
    assert "<failure" in (store.folder / "junit.xml").read_text()
    rows = (store.folder / "site/assets/matches.js").read_text().splitlines()[2:-1]
    assert [json.loads(row[:-1])[0] for row in rows] == logged(store)[-10:]


@pytest.mark.long
def test_a_kill_a_lost_file_a_damaged_cache_and_an_older_store_are_all_put_right(new_ladder, monkeypatch):
    store, state = new_ladder(bots=2)
    log = store.folder / "matches.jsonl"
    play_all(store, state)
    publish_news(store)
    with closing(sqlite3.connect(":memory:")) as backup:
        store.db.backup(backup)

        def killed_before_the_sums_are_kept():
            with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
                patch.setattr(MatchLog, "_note", lambda *_: 1 / 0)
                publish_news(store)
            log.write_bytes(log.read_bytes()[:-20])

        for accident in (
            killed_before_the_sums_are_kept,
            log.unlink,
            lambda: (store.folder / "ladder.db").write_bytes(b"rubbish" * 1000),
            lambda: backup.backup(store.db),
        ):
            play_all(store, state)
            accident()
            assert check(store).matches == verify_path(store.folder) == len(logged(store))


def test_verify_finds_a_line_that_is_missing_repeated_or_changed(new_ladder):
    store, state = new_ladder(bots=2)
    play_all(store, state)
    publish_news(store)
    log = store.folder / "matches.jsonl"
    first, *rest = log.read_text().splitlines(keepends=True)
    for lines, message in (
        (rest, "lacks match"),
        ([first, first, *rest], "line 2 of"),
        ([first.replace('"deal":1', '"deal":2'), *rest], "line 1 of"),
    ):
        log.write_text("".join(lines))
        with pytest.raises(MismatchError, match=message):
            verify_path(store.folder)


def test_a_ladder_of_the_first_release_is_read_as_it_is_and_then_goes_on(new_ladder, tmp_path):
    store, state = new_ladder(bots=3)
    play_all(store, state)
    due, page = tabulate(store), PublishedMatches(store).page(["bot 0"], 0, 5)
    old = tmp_path / "old"
    old.mkdir()
    shutil.copy(Path(__file__).parents[1] / "stored/version-1/epervier/arena.db", old)
    with closing(sqlite3.connect(old / "arena.db")) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute("ATTACH ? AS new", (str(store.folder / "arena.db"),))
        for table in "facts", "shared", "matches", "published", "schedule":
            db.execute(f"DELETE FROM {table}")
            db.execute(f"INSERT INTO {table} SELECT * FROM new.{table.replace('schedule', 'published')}")
        db.execute("DELETE FROM facts WHERE name = 'ladder_roster'")
    with open_store(old) as opened:
        assert publish(opened, outputs.write_outputs).results == due
        assert PublishedMatches(opened).page(["bot 0"], 0, 5) == page
        set_roster(opened, state, state.bots)
        add_table(opened, state, state.bots[:2])
        assert check(opened).matches == due.matches + 6 == verify_path(old)


def test_the_pages_of_two_bots_have_each_of_their_matches_once_with_earlier_versions(new_ladder):
    store, state = new_ladder()
    play_all(store, state, copy := copies(state))
    play_all(store, set_roster(store, state, resubmitted(state)), copy)
    published, names = PublishedMatches(store), {"bot 2", "bot 3"}
    found, before = published.page(names, 0, 7)
    while before:
        more, before = published.page(names, before, 7)
        found += more
    assert found == [result for result in published.page(None, 0, 1000)[0] if names & set(result.bots)]
    assert len(found) == 60


def test_ten_times_the_matches_take_no_more_steps_in_the_store(new_ladder, monkeypatch):
    def steps(rounds):
        store, state = new_ladder(name=str(rounds))
        row = played(next(scheduler_of(state).matches(Table(state.bots[:2], range(1, 2)))))
        copy, counts = partial(copied, [row]), []
        play_all(store, state, copy)
        for _ in range(6 * (rounds - 1)):
            add_table(store, state, random.sample(state.bots[1:], 2), copy)
        publish_news(store)
        for task in (
            lambda: set_roster(store, state, state.bots),
            lambda: add_table(store, state, state.bots[1:3], copy),
            lambda: publish_news(store),
            lambda: set_roster(store, state, resubmitted(state)),
            lambda: set_roster(store, state, state.bots),
            lambda: publish_news(store),
            lambda: PublishedMatches(store).page(["bot 0"], 0, 10),
        ):
            counts.append(taken := [])
            store.db.set_progress_handler(partial(taken.append, 1), 1)
            task()
        return [len(taken) for taken in counts]

    monkeypatch.setattr(outputs, "MOST_LISTED_ON_LADDER", 10)
    for short, long in zip(steps(2), steps(20), strict=True):
        assert 0 < long <= 1.1 * short


@pytest.mark.long
def test_the_report_worker_leaves_only_the_matches_that_count_when_it_stops(new_ladder):
    async def serve():
        worker = ReportWorker()
        await worker.publish(store.folder, at_once=True)
        set_roster(store, state, resubmitted(state))
        assert await worker.publish(store.folder, at_once=True) == tabulate(store)
        assert len(logged(store)) == 18
        await worker.stop()

    store, state = new_ladder(bots=3)
    play_all(store, state)
    asyncio.run(serve())
    assert len(logged(store)) == verify_path(store.folder) == 6
