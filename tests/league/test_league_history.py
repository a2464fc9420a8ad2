"""A league's ratings by commit, and the size of what it stores."""

import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from referee.league.stored_results import write_compact_copy
from referee.stats.estimate import Estimate
from referee.store.league_history import (
    MOST_COMMITS,
    CommitRatings,
    load_commit_history,
    save_commit_history,
    thinned,
)
from referee.store.opening import open_store
from referee.store.run_history import Merits
from tests.support.browser import browsing, needs_chromium
from tests.support.commands import referee
from tests.support.folders import quick_bot, tournament
from tests.support.layout import LONGEST_NAME, out_of_sight
from tests.support.leagues import league_file, small_league
from tests.support.seats import needs_sandbox

START = datetime(2027, 1, 1, tzinfo=UTC)


def test_years_of_daily_commits_are_thinned_evenly():
    entries = [
        CommitRatings(START + timedelta(days=day), f"{day:040x}", Merits("wins", {}))
        for day in range(5 * 365)
    ]
    history = []
    for entry in entries:
        history = thinned([*history, entry])
    assert len(history) == MOST_COMMITS
    assert (history[0], history[-50:]) == (entries[0], entries[-50:])
    assert max(later.time - earlier.time for earlier, later in pairwise(history)) <= timedelta(days=31)


def test_the_leaderboard_draws_a_line_for_each_bot_and_keeps_names_as_text():
    referee(
        "run",
        tournament(bots=[quick_bot("a", name="<i>"), quick_bot("b")], deals=1, options={"max_turns": 1}),
    )
    page = Path("results/cup/site/index.html")
    assert "by-commit" not in page.read_text()
    with open_store(Path("results/cup")) as store:
        history = [
            CommitRatings(START, None, Merits("wins", {"b": Estimate(0.0), "gone": Estimate(0.0)})),
            CommitRatings(
                START,
                "abc1234" + "0" * 33,
                Merits("wins", {"b": Estimate.around(-50, 20), "<i>": Estimate(50)}),
            ),
        ]
        save_commit_history(store, history)
    referee("report", "results/cup")
    text = page.read_text()
    lines = [re.findall(r"([\d.]+),([\d.]+)", line) for line in re.findall(r'points="(.*?) "', text)]
    new, falling = sorted(([(float(x), round(float(y))) for x, y in line] for line in lines), key=len)
    assert (new, falling) == ([(100, 3)], [(0, 50), (100, 97)])
    assert "b · −50 ± 20 · 2027-01-01 abc1234" in text
    assert "<i>" not in text
    assert "gone" not in text


@needs_chromium
@pytest.mark.long
def test_the_chart_and_the_table_by_commit_fit_a_phone():
    bots = ["random", f"random,name={LONGEST_NAME}"]
    referee("run", tournament(bots=bots, deals=1, language="fr", options={"max_turns": 1}))
    merits = Merits("wins", {"random": Estimate.around(-50, 20), LONGEST_NAME: Estimate.around(50, 20)})
    with open_store(Path("results/cup")) as store:
        save_commit_history(
            store, [CommitRatings(START + timedelta(day), "a" * 40, merits) for day in (0, 1)]
        )
    referee("report", "results/cup")
    with browsing() as page:
        page.goto(Path("results/cup/site/index.html").resolve().as_uri())
        page.locator("details:has(.commits-table) summary").click()
        assert out_of_sight(page) == []


@needs_sandbox
@pytest.mark.long
def test_the_store_keeps_no_replaced_match_and_a_renamed_bot_keeps_its_history():
    small_league(".")
    league_file("league.toml", deals=1)
    sizes = []
    for version in range(3):
        quick_bot("bots/first", f"moves[0 * {version}]")
        if version == 2:
            Path("bots/last").rename("bots/final")
        referee("league", "play", "--jobs", 1)
        with open_store(Path("results")) as store:
            history = load_commit_history(store)
            Path(f"copy{version}").mkdir()
            write_compact_copy(store, Path(f"copy{version}/arena.db"))
        with open_store(Path(f"copy{version}")) as copy:
            sizes.append(
                [copy.db.execute(f"SELECT count(*) FROM {t}").fetchone() for t in ("matches", "shared")]
            )
    assert sizes[0] == sizes[1] == sizes[2]
    assert set(history[0].merits.by_bot) == {"first", "final", "middle"}
