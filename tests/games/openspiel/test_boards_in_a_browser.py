"""OpenSpiel's boards as a person meets them: in a replay, and under the mouse."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.report.site.rendering import replay_page
from tests.support.browser import browsing, needs_chromium
from tests.support.matches import random_record
from tests.support.play_page import at, from_position, press, seated

pytestmark = [pytest.mark.long, needs_chromium]
PHONE = {"width": 320, "height": 700}


def test_each_board_is_drawn_to_the_end_of_its_replay_and_fits_a_phone():
    games = {"go": {"board_size": 5}, "backgammon": {"max_player_turns": 6}, "hex": {"board_size": 4}}
    games |= {name: {} for name in ("connect_four", "tic_tac_toe", "leduc_poker", "misere")}
    with browsing(viewport=PHONE) as page:
        for name, options in games.items():
            Path(f"{name}.html").write_text(
                replay_page(random_record(f"openspiel:{name}", options=options), "fr"), encoding="utf-8"
            )
            page.goto(Path(f"{name}.html").resolve().as_uri())
            expect(page.locator(".players li")).to_have_count(2)
            page.keyboard.press("End")
            expect(page.locator(".scene-captions")).not_to_be_empty()
            assert page.locator(".board .piece[aria-label]").count() > 2
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_person_castles_and_promotes_by_clicking():
    position = {"game": "openspiel:chess", "fen": "4k2r/8/8/8/8/8/1p5P/7K b k - 0 1"}
    with from_position(position, "random", "--in-order") as (_, page):
        for square in "e8", "g8":
            at(page, square).click()
        expect(page.get_by_role("img", name="Black, rook, f8")).to_be_visible()
        for square in "b2", "b1":
            at(page, square).click()
        press(page, "Pawn from b2 to b1, becoming a knight")
        expect(page.get_by_role("img", name="Black, knight, b1")).to_be_visible()
        # Black is at the bottom, so g8 is the second square of the bottom row.
        expect(page.locator(".piece[data-square=g8]")).to_have_attribute("transform", "translate(60,300)")


def test_a_person_plays_both_dice_of_backgammon_by_clicking_points():
    with seated(["openspiel:backgammon", "random"]) as (_, page):
        for _ in range(4):
            page.locator(".choice.next").first.click()
        expect(page.locator(".moves")).to_contain_text("Human plays")


def test_a_phone_has_the_rules_in_force_and_confirms_a_tap_on_a_small_cell():
    words = "openspiel:misere", "random", "-o", "game=hex"
    with seated(words, viewport={"width": 320, "height": 640}, has_touch=True, is_mobile=True) as (_, page):
        expect(page.locator("#status")).to_have_text("Choose a cell.")
        expect(page.locator("#status")).to_be_in_viewport(ratio=1)
        at(page, "c3").tap()
        at(page, "d3").tap()
        page.locator("[data-move=d3]").tap()
        expect(page.locator(".moves li").first).to_contain_text("d3")
        page.get_by_role("link", name="Rules").tap()
        expect(page.locator(".rules")).to_contain_text("chain of its stones")
