"""`referee play`, with a real mouse and keyboard."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import browsing, needs_chromium
from tests.support.commands import running, wait_for

pytestmark = needs_chromium

CHOICES = "#choices button, .choice.next"
EPERVIER = ("epervier", "-o", "max_turns=2")
STRATEGIE = ("strategie", "random", "-o", "mode=quick", "-o", "quiet_turns=1")


@contextmanager
def playing(words):
    with (
        running("play", *words, "--no-browser", "--in-order", "--seed", 1, "--move-ms", 20_000) as play,
        browsing() as page,
    ):
        page.goto(play.stdout.readline().split()[-1])
        yield play, page


def asked(page):
    return page.request.get(page.url + "state").json()["turn"]


@pytest.mark.parametrize("words", [EPERVIER, STRATEGIE], ids=lambda words: words[0])
def test_a_person_plays_a_whole_match_by_clicking(words):
    with playing(words) as (play, page):
        choices, over = page.locator(CHOICES), page.get_by_text("The match is over")
        if words is STRATEGIE:
            page.get_by_role("button", name="Deploy the rest for me").click()
            expect(page.locator(".board .piece.seat-2[data-kind='']")).to_have_count(15)
            expect(page.locator(".board .piece.seat-1[data-kind=flag]")).to_have_count(1)
            expect(choices.first).to_be_visible()
            assert page.request.post(f"{page.url}answer?id={asked(page)['id']}&move=a1-j9").status == 409
        for _ in range(100):
            expect(choices.or_(over).first).to_be_visible()
            if over.count():
                break
            choices.last.click()
        assert over.count()
        shown = play.communicate()[0]
    assert "Ranking:" in shown
    assert "forfeits" not in shown


def test_a_double_click_plays_one_move_however_slow_or_quick_the_referee_is():
    with playing(STRATEGIE) as (_, page):
        choices, held = page.locator(CHOICES), []
        page.route("**/answer?*", lambda route: held.append(route))
        page.get_by_role("button", name="Deploy the rest for me").dblclick()
        wait_for(lambda: choices.count() == 0 and held)
        expect(page.locator("#status")).to_have_text("The others are playing…")
        held[0].continue_()
        expect(choices.first).to_be_visible()
        assert len(held) == 1

        # The second click of a pair, where the next turn was drawn in between.
        choices.last.hover()
        board = page.inner_html("#board")
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        assert page.inner_html("#board") == board


def test_a_page_left_behind_catches_up_and_says_when_the_referee_has_gone():
    with playing(STRATEGIE) as (play, page):
        deploy = page.get_by_role("button", name="Deploy the rest for me")
        expect(deploy).to_be_visible()
        assert page.request.post(f"{page.url}answer?id={asked(page)['id']}").ok  # as a second tab would
        deploy.click()
        expect(page.locator(".board .piece.seat-2")).to_have_count(15)
        expect(page.locator(CHOICES).first).to_be_visible()
        play.kill()
        play.wait()
        for _ in "the piece", "where it goes":
            page.locator(CHOICES).last.click()
        expect(page.locator("#status")).to_have_text("The referee has stopped.")


def test_the_keyboard_keeps_its_place_from_turn_to_turn():
    with playing(EPERVIER) as (_, page):
        page.locator(CHOICES).first.focus()
        first = asked(page)["id"]
        for _ in range(4):
            page.keyboard.press("Enter")
            expect(page.locator(":is(#choices button, .choice.next):focus")).to_have_count(1)
        assert asked(page)["id"] > first
