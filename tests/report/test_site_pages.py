"""The leaderboard, a bot's page and the match list: their words, their links and their layout."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.match.record import ThinkingTime
from referee.report.outputs import write_outputs
from referee.report.site.rendering import _environment, slug
from referee.stats.estimate import Estimate
from referee.store.opening import open_store
from referee.tournament.analysis_sample import analyse_sample
from referee.tournament.luck import measure_luck
from referee.tournament.publication import publish
from referee.tournament.tally import Tally
from tests.support.accessibility import serious_violations
from tests.support.browser import browsing, needs_chromium
from tests.support.layout import LONGEST_NAME, out_of_sight
from tests.support.matches import random_record, scheduled_match
from tests.support.played import played

SHORT = {"max_turns": 2}


def bot_page(folder, bot):
    return html.unescape((folder / "site" / "bots" / f"{slug(bot)}.html").read_text("utf-8"))


def full_site(language):
    """It has every column, worst moves, faults, and a bot that was not entered."""
    keys = {"deals": 5, "options": {"max_turns": 4}, "luck_adjusted": True, "language": language}
    folder = played([LONGEST_NAME, "=1+1", "Zoé"], language, site={"replays": 12, "analysis_s": 1}, **keys)
    with open_store(folder) as store:
        measure_luck(store, jobs=1)
        analyse_sample(store)
        publish(store, write_outputs)
    return folder


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "0 matches|1 match|1,200 matches|−1,234.5|+1,234 ± 1,000|12.5%"),
        ("fr", "0 match|1 match|1\u202f200 matchs|−1\u202f234,5|+1\u202f234 ± 1\u202f000|12,5\xa0%"),
    ],
)
def test_numbers_and_plurals_follow_the_language(language, expected):
    template = (
        "{% for n in [0, 1, 1200] %}{{ n|counted(words.matches_count) }}|{% endfor %}"
        "{{ (-1234.5)|number('.1f') }}|"
        "{{ lead|with_margin }}|{{ 0.125|number('.1%') }}"
    )
    assert (
        _environment("epervier", language).from_string(template).render(lead=Estimate.around(1234, 1000))
        == expected
    )


def test_a_french_site_names_the_mode_in_french():
    keys = {"game": "strategie", "options": {"mode": "quick", "quiet_turns": 2}, "site": {"replays": 0}}
    folder = played(["ann", "bob"], deals=1, language="fr", **keys)
    assert "Stratégie (duel rapide)" in (folder / "site/index.html").read_text("utf-8")


def test_a_bot_in_two_seats_counts_once_in_the_chart_of_thinking_times():
    thinking = tuple(ThinkingTime(1, ms, ms) for ms in (2, 20, 200, 0.5))
    result = replace(
        random_record(options=SHORT).result, bots=("a", "b", "a", "b"), ranks=(1, 3, 1, 3), thinking=thinking
    )
    tally = Tally(scheduled_match("strategie", options={"mode": "teams"}).config.rules, "ab")
    tally.add_deal([result])
    assert [row.longest_answers for row in tally.rows.values()] == [{5: 1}, {3: 1}]


@pytest.mark.parametrize(("replays", "links"), [(0, 0), (2, 1), (200, 4)])
def test_a_fault_is_a_link_only_if_its_match_has_a_replay(replays, links):
    folder = played(["=1+1", "ann", "bob"], deals=1, options=SHORT, site={"replays": replays})
    page = bot_page(folder, "=1+1")
    linked = re.findall(r"match\.html#id=(\w+)", page)
    assert page.count('class="fault"') == 4
    assert (len(linked), page.count("no replay here")) == (links, 4 - links)
    assert all(Path(folder, f"site/replays/{match}.js").is_file() for match in linked)


@needs_chromium
@pytest.mark.long
def test_every_page_fits_a_phone_and_a_desktop_and_is_accessible_in_both_themes():
    site = full_site("fr") / "site"
    with browsing() as page:
        for name in "index.html", f"bots/{slug('=1+1')}.html", "matches.html", "rules.html":
            page.goto((site / name).as_uri())
            for width, theme in (320, "light"), (1280, "dark"):
                page.set_viewport_size({"width": width, "height": 800})
                page.emulate_media(color_scheme=theme)
                assert serious_violations(page) == [], (name, width, theme)
            for width in 320, 390, 768, 1280:
                assert out_of_sight(page, width) == [], (name, width)


@needs_chromium
@pytest.mark.long
def test_a_large_swiss_fits_and_its_links_and_filters_lead_where_they_say():
    names = ["=1+1", *(f"bot-{number}" for number in range(23))]
    keys = {"format": "swiss", "rounds": 2, "deals": 1, "options": SHORT, "language": "fr"}
    folder = played(names, site={"replays": 24, "analysis_s": 1}, **keys)
    with open_store(folder) as store:
        analyse_sample(store)
        publish(store, write_outputs)
    site = folder / "site"
    with browsing() as page:
        page.goto((site / "index.html").as_uri())
        for width in 1280, 1000, 320:
            assert out_of_sight(page, width) == [], width

        page.goto((site / "matches.html").as_uri() + "#only=lost")
        expect(page.locator("#found")).to_contain_text("Choisissez un bot")
        expect(page.locator("#rows tr")).to_have_count(0)
        page.select_option("[name=bot]", slug("=1+1"))
        expect(page.locator("#found")).to_have_text(re.compile(r"^[1-4] matchs?$"))
        page.select_option("[name=only]", "")
        page.select_option("[name=bot]", "")
        page.locator("#rows td:first-child a", has_not_text="▶").first.click()
        expect(page.locator("main")).to_contain_text("referee replay RESULTS")
        expect(page.locator("main table").first).to_be_visible()

        bot = next(name for name in names if 'class="worst-moves"' in bot_page(folder, name))
        page.goto((site / f"bots/{slug(bot)}.html").as_uri())
        better = page.locator(".worst-moves li > div > div").first.text_content().partition(": ")[2]
        page.locator(".worst-moves a").first.click()
        expect(page.locator(".comment")).to_contain_text(better)
