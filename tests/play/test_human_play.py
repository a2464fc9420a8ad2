"""`referee play`, with a real mouse and keyboard."""

import json
import re
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.api import open_record
from tests.support.accessibility import serious_violations
from tests.support.browser import browsing, needs_chromium
from tests.support.commands import running, wait_for
from tests.support.folders import quick_bot

pytestmark = needs_chromium

CHOICES = "#choices button, .choice.next"
EPERVIER = ("epervier", "random", "-o", "max_turns=2")
STRATEGIE = ("strategie", "random", "-o", "mode=quick", "-o", "quiet_turns=1")


@contextmanager
def playing(*words, **options):
    with (
        running("play", *words, "--no-browser", "--move-ms", 20_000) as play,
        browsing(**{"reduced_motion": "reduce"} | options) as page,
    ):
        page.goto(play.stdout.readline().split()[-1])
        yield play, page


def seated(words, **options):
    return playing(*words, "--in-order", "--seed", 1, **options)


def from_position(position, *words, **options):
    Path("position.json").write_text(json.dumps(position))
    return playing(position["game"], *words, "--from", "position.json", "--seed", 1, **options)


def asked(page):
    return page.request.get(page.url + "state").json()["turn"]


def at(page, square):
    return page.locator(f".choice[data-at={square}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def play_to_the_end(page):
    choices, over = page.locator(CHOICES), page.locator("#status strong")
    for _ in range(200):
        expect(choices.or_(over).first).to_be_visible()
        if over.count():
            return over.inner_text()
        page.locator("#choices > button, .choice.next").last.click()
    raise AssertionError("the match did not end")


def test_a_person_chooses_a_match_plays_it_and_sees_its_analysis():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with playing("-o", "max_turns=2", "--port", port) as (play, page):
        assert page.url.startswith(f"http://127.0.0.1:{port}/")
        page.get_by_label("Your seat").select_option("2")
        page.get_by_label("Opponent").select_option("random")
        press(page, "Start")
        expect(page.locator("#goal")).to_contain_text("bring pawns to row 13")
        expect(page.locator("#status")).to_contain_text("Choose a pawn")  # and no colour was asked for
        verdict = play_to_the_end(page)
        (path,) = Path("records").iterdir()
        record = open_record(path)
        assert record.bots == ("random", "Human")
        assert (
            verdict
            == {(2, 1): "You win!", (1, 1): "It is a draw.", (1, 2): "You lose: random wins."}[record.ranks]
        )
        page.reload()
        expect(page.locator("#status strong")).to_have_text(verdict)
        expect(page.locator(".moves")).to_contain_text("Round 1 is over")
        page.get_by_role("link", name="See the analysed replay").click()
        expect(page.locator(".graph")).to_be_visible()
        page.get_by_role("link", name="New match").click()
        page.get_by_label("Game").select_option("strategie")
        page.get_by_label("Mode").select_option("teams")
        expect(page.get_by_label("Ally")).to_have_count(1)
        page.get_by_role("link", name="Rules").click()
        expect(page.get_by_role("heading", name="Combat")).to_be_visible()
        form = {"game": "epervier", "mode": "2", "seat": "1", "opponent": quick_bot("other")}
        assert page.request.post(re.sub("games/.*", "new", page.url), form=form).status == 400
        play.terminate()
        assert "Ranking:" in play.communicate()[0]


@pytest.mark.long
def test_the_hawks_targets_differ_and_a_move_can_be_hinted_and_taken_back():
    position = {
        "game": "epervier",
        "seats": 2,
        "hawk_seat": 1,
        "hawk": "d7",
        "attackers": {"2": ["d5", "a1", "h1"]},
        "to_move": 1,
        "dice": [1, 1],
    }
    with from_position(position, "greedy") as (_, page):
        expect(at(page, "d5").locator(".capture")).to_have_text("×1")
        expect(at(page, "d9").locator(".sum")).to_have_text("2")
        turn = asked(page)["id"]
        at(page, "d7").click()
        expect(page.get_by_role("button", name="Stay on d7 with 2")).to_be_visible()
        press(page, "Hint")
        expect(page.locator("#status")).to_have_text("expert would play: d7 to d5 with 2, capturing d5")
        expect(page.locator(".arrow.better")).to_have_count(1)
        assert asked(page)["id"] == turn
        at(page, "d9").click()
        expect(page.locator(".moves")).to_contain_text("greedy goes")
        dice = wait_for(lambda: asked(page))["view"]["dice"]
        press(page, "Take back")
        expect(page.locator(".piece.hawk[data-square=d7]")).to_have_count(1)
        expect(page.locator(".moves")).not_to_contain_text("greedy goes")
        at(page, "d5").click()
        expect(page.locator(".moves")).to_contain_text("greedy goes")
        assert wait_for(lambda: asked(page))["view"]["dice"] == dice


@pytest.mark.long
def test_the_end_of_a_round_is_shown_on_its_own_board_and_the_keyboard_works():
    position = {
        "game": "epervier",
        "seats": 2,
        "hawk_seat": 1,
        "hawk": "h7",
        "attackers": {"2": ["b10", "a13"]},
        "to_move": 2,
        "dice": [1, 2],
    }
    with from_position(position, "random") as (_, page):
        expect(at(page, "b13")).to_be_visible()
        page.keyboard.press("ArrowRight")
        at(page, "b11").focus()
        page.keyboard.press("ArrowUp")
        expect(at(page, "b13")).to_be_focused()
        expect(page.locator(".choice.chosen")).to_have_attribute("data-at", "b10")
        page.keyboard.press("Enter")
        expect(page.locator(".banner")).to_have_text("Round 1 is over")
        expect(page.locator(".board .piece[data-square=b13]")).to_have_count(1)
        expect(page.locator("#status")).to_contain_text("You are the hawk")
        expect(page.locator(".board .arrow, .board .piece")).to_have_count(0)
        expect(page.locator(".choice.next:focus")).to_have_count(1)
        page.locator(".moves li").last.click()
        expect(page.locator("#status")).to_contain_text("You are the hawk")
        page.locator(".moves li").first.click()
        expect(page.locator(".board .piece[data-square=b10]")).to_have_count(1)
        page.keyboard.press("Escape")
        expect(page.locator("#status")).to_contain_text("You are the hawk")


@pytest.mark.long
def test_an_army_is_counted_and_can_be_rearranged_in_secret_until_it_is_confirmed():
    with playing(*STRATEGIE, "--seed", 1, "--in-order") as (_, page):
        page.locator("#item-flag").click()
        at(page, "a1").click()
        expect(page.locator("#item-flag")).to_contain_text("1/1")
        expect(page.locator("#item-flag")).to_be_disabled()
        press(page, "Deploy the rest for me")
        expect(page.locator(".board .piece")).to_have_count(15)
        at(page, "a1").click()
        expect(page.locator("#item-flag")).to_have_attribute("aria-pressed", "true")
        square = page.locator(".choice.next").last.get_attribute("data-at")
        at(page, square).click()
        expect(page.locator(".board .piece")).to_have_count(15)
        press(page, "I am ready")
        expect(page.locator(".board .piece.seat-2[data-kind='']")).to_have_count(15)
        expect(page.locator(".board .piece.seat-1[data-kind=flag]")).to_have_attribute("data-square", square)
        assert page.request.post(f"{page.url}answer?id={asked(page)['id']}&move=a1-j9").status == 409
        page.locator(".choice.next").first.click()
        expect(page.locator(".choice.chosen")).to_have_count(1)
        page.keyboard.press("Escape")
        expect(page.locator(".choice.chosen")).to_have_count(0)
        assert play_to_the_end(page) == "It is a draw."
        assert not open_record(next(Path("records").iterdir())).faults


@pytest.mark.long
def test_a_sacrifice_is_confirmed_and_the_attack_that_ends_the_match_is_drawn():
    pieces = {"a1": "1 flag", "j2": "1 scout", "j1": "1 soldier", "a2": "2 soldier", "a11": "2 flag"}
    bot = quick_bot("taker", "max(moves, key=lambda move: 'x' in move)")
    with from_position({"game": "strategie", "mode": "quick", "pieces": pieces, "to_move": 1}, bot) as (
        _,
        page,
    ):
        at(page, "j2").click()
        page.get_by_text("Sacrifice this scout…").click()
        turn = asked(page)["id"]
        press(page, "Find: soldier")
        expect(page.get_by_role("alert")).to_contain_text("You will lose your scout on j2")
        assert asked(page)["id"] == turn
        press(page, "Sacrifice it")
        expect(page.locator("#status")).to_have_text("The match is over. You lose: taker wins.")
        expect(page.locator(".arrow.hit")).to_have_count(1)
        expect(page.locator(".piece.gone[data-square=a1]")).to_have_count(1)
        expect(page.locator(".panel")).to_contain_text("taker won after 2 turns")


@pytest.mark.long
def test_a_forfeit_is_explained_and_the_stand_in_is_named():
    with seated(("epervier", quick_bot("cheat", "'z9'"))) as (_, page):
        page.locator(".choice.next").first.click()
        expect(page.locator(".side-column .fault")).to_contain_text(
            'cheat forfeits. Illegal move: "z9" is not'
        )
        expect(page.locator(".moves")).to_contain_text("the stand-in for cheat goes from")


@pytest.mark.long
def test_a_double_click_plays_one_move_and_a_second_tab_and_a_lost_request_do_no_harm():
    with seated(EPERVIER) as (play, page):
        other, held = page.context.new_page(), []
        other.goto(page.url)
        expect(other.locator(CHOICES).first).to_be_visible()
        page.route("**/answer?*", lambda route: route.abort(), times=1)
        at(page, "a13").click()
        page.route("**/state?*", lambda route: route.abort())
        expect(page.locator("#trouble")).to_have_text("The referee does not answer. Trying again…")
        page.unroute("**/state?*")
        expect(page.locator("#trouble")).to_be_hidden()

        page.route("**/answer?*", lambda route: held.append(route))
        at(page, "c13").dblclick()
        wait_for(lambda: page.locator(CHOICES).count() == 0 and held)
        held[0].continue_()
        for tab in page, other:
            expect(tab.locator(".piece.hawk[data-square=c13]")).to_have_count(1)
            expect(tab.locator("#status")).to_contain_text("The hawk walks exactly")
        assert len(held) == 1
        play.kill()
        expect(page.locator("#trouble")).to_be_visible()


@pytest.mark.long
@pytest.mark.parametrize(("language", "words"), [("en", ("epervier", *["random"] * 4)), ("fr", STRATEGIE)])
def test_the_pages_fit_a_phone_and_a_desktop_in_both_themes(language, words):
    with seated((*words, "--language", language)) as (_, page):
        for address, ready in (page.url, CHOICES), (page.url + "new", "[name=opponent]"):
            page.goto(address)
            expect(page.locator(ready).first).to_be_visible()
            for width, theme in (360, "light"), (360, "dark"), (1280, "dark"), (1280, "light"):
                page.set_viewport_size({"width": width, "height": 740})
                page.emulate_media(color_scheme=theme)
                assert page.evaluate("document.documentElement.scrollWidth") <= width
                assert serious_violations(page) == []
