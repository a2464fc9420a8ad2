"""The pages, in real Chromium, from disk."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.game.contract import OMNISCIENT
from referee.game.registry import DEFAULT_GAMES
from referee.games.strategie.wire import StrategieEncoder
from referee.match.record_file import write_record
from referee.match.replay import states
from referee.report.site.words import translations
from tests.support.browser import browsing, needs_chromium
from tests.support.commands import referee
from tests.support.folders import matches
from tests.support.matches import random_record
from tests.support.played import AWKWARD, played


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_french_has_every_word_that_english_has(game):
    def shape(table):
        return {
            k: shape(v) if isinstance(v, dict) else sorted(re.findall(r"\{\d}", str(v)))
            for k, v in table.items()
        }

    assert shape(translations(game, "fr")) == shape(translations(game, "en"))


@needs_chromium
@pytest.mark.long
def test_a_visitor_on_a_phone_goes_from_the_leaderboard_to_a_faults_move():
    site = played(AWKWARD, deals=5, options={"max_turns": 3}, site={"replays": 12}) / "site"
    with browsing(viewport={"width": 360, "height": 700}, color_scheme="dark") as page:

        def is_sound():
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert page.locator("main b, main u, main img, p i").count() == 0

        page.goto((site / "index.html").as_uri())
        expect(page.locator(".standings .range")).to_have_count(len(AWKWARD))
        expect(page.locator(".heat td.up, .heat td.down")).to_have_count(7 * 6)
        is_sound()
        page.locator(".standings").get_by_role("link", name="=1+1").click()
        expect(page.locator(".fault pre").first).to_contain_text("<img src=x onerror=alert(1)>")
        is_sound()
        page.locator(".fault a").first.click()
        expect(page.locator(".story")).to_contain_text("<i>exited</i>")
        expect(page.locator("#notes pre").first).to_contain_text("</script>")
        is_sound()
        page.get_by_role("link", name="Matches").click()
        expect(page.locator("#found")).to_have_text("210 matches")
        page.get_by_role("button", name="Show more").click()
        expect(page.locator("#rows tr")).to_have_count(200)
        page.locator("[name=bot]").select_option(label="Zoé")
        page.locator("[name=rival]").select_option(label="<b>x</b>")
        expect(page.locator("#rows tr")).to_have_count(10)
        is_sound()
        link = page.locator("#rows td:first-child a:not(:has-text('▶'))").first
        (match,) = (match for match in matches() if match["id"] == link.inner_text())
        link.click()
        row = ["X", str(match["details"]["grid"][0][1]), str(match["details"]["hawk_totals"][0])]
        expect(page.locator(".grid tbody tr").first.locator("td")).to_have_text(row)
        expect(page.locator("main pre")).to_contain_text("referee replay")


def one_file(record, *flags):
    Path("match.json").write_text(write_record(record))
    referee("replay", "match.json", "--html", "match.html", *flags)
    return Path("match.html").resolve().as_uri()


@needs_chromium
def test_the_viewer_steps_plays_scrubs_and_links_by_keyboard_and_fills_the_grid():
    record = random_record(seats=3)
    last = len(record.history)
    with browsing() as page:
        page.goto(one_file(record) + "#step=6")
        expect(page.locator(".die")).to_have_count(2)
        page.keyboard.press("ArrowRight")
        expect(page.locator(".story")).to_contain_text(record.history[6].text.split("-")[0])
        expect(page.locator(".die.used")).not_to_have_count(0)
        expect(page.locator(".die")).to_have_count(2)
        assert page.url.endswith("step=7")
        expect(page.locator(".grid tbody .sum")).to_have_text(["0", "", ""])
        page.keyboard.press("End")
        expect(page.locator(".grid tbody .sum")).to_have_text(
            [*map(str, record.result.details["hawk_totals"])]
        )
        page.get_by_role("slider").fill(str(last - 4))
        page.locator("#speed").select_option("10")
        page.get_by_role("button", name="Play").click()
        expect(page.locator("#link")).to_have_text(f"Step {last} / {last}")
        expect(page.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.long
@needs_chromium
def test_the_viewer_shows_what_the_rules_showed_each_seat_and_speaks_french():
    record = random_record("strategie", options={"mode": "three", "quiet_turns": 10})
    address = one_file(record, "--language", "fr")
    pieces = "all => all.map(piece => [piece.dataset.square, piece.dataset.kind]).sort()"
    with browsing() as page:
        page.goto(address)
        expect(page.get_by_role("button", name="Lecture")).to_be_visible()
        for step, (_, state) in enumerate(states(record)):
            if step % 30 == 0:
                page.locator("#viewer").select_option("0")  # a seat's slider counts only what it saw
                page.get_by_role("slider").fill(str(step))
                for choice, viewer in ("0", OMNISCIENT), ("2", 2):
                    page.locator("#viewer").select_option(choice)
                    due = sorted(
                        [p["square"], p["kind"]]
                        for p in StrategieEncoder().view(state.observe(viewer).view)["pieces"]
                    )
                    assert page.locator(".board .piece:not(.gone)").evaluate_all(pieces) == due
