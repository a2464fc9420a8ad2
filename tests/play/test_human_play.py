"""`referee play`, with a real mouse and keyboard."""

import re
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.api import open_record
from referee.match.record_file import read_record
from tests.support.browser import needs_chromium
from tests.support.commands import wait_for
from tests.support.folders import quick_bot
from tests.support.play_page import (
    CHOICES,
    EPERVIER,
    STRATEGIE,
    asked,
    at,
    from_position,
    hawk_position,
    play_to_the_end,
    playing,
    press,
    seated,
)

pytestmark = needs_chromium


@pytest.mark.long
def test_a_person_chooses_a_match_plays_it_and_sees_its_analysis():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with playing("-o", "max_turns=2", "--port", port) as (play, page):
        assert page.url.startswith(f"http://127.0.0.1:{port}/")
        page.get_by_label("Your seat").select_option("2")
        page.get_by_label("Opponent").select_option("random")
        press(page, "Start")
        expect(page.locator("#heading")).to_contain_text("You play against random")
        expect(page.locator("#goal")).to_contain_text("bring pawns to row 13")
        expect(page.locator("#status")).to_contain_text("Choose a pawn")  # and no colour was asked for
        verdict = play_to_the_end(page)
        (path,) = Path("records").iterdir()
        record = open_record(path)
        assert record.bots == ("random", "Human")
        assert {step.ms for step in read_record(path.read_text("utf-8")).history if step.seat == 2} == {0}
        assert (
            verdict
            == {(2, 1): "You win!", (1, 1): "It is a draw.", (1, 2): "You lose: random wins."}[record.ranks]
        )
        page.reload()
        expect(page.locator("#status strong")).to_have_text(verdict)
        expect(page.locator(".moves")).to_contain_text("Round 1 is over")
        page.get_by_role("link", name="See the analysed replay").click()
        expect(page.locator(".graph")).to_be_visible()
        page.go_back()
        page.get_by_role("link", name="Another match").click()
        expect(page.get_by_label("Your seat")).to_have_value("2")
        expect(page.get_by_label("Opponent")).to_have_value("random")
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
def test_a_phone_offers_the_hawks_captures_first_and_a_move_can_be_hinted_and_taken_back():
    position = hawk_position("d7", ["e7", "a1", "h1", "c13"], to_move=1, dice=[1, 1])
    phone = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
    with from_position(position, "greedy", **phone) as (_, page):
        expect(at(page, "e8").locator(".capture:has(.several)")).to_have_text("×1")
        expect(at(page, "d9").locator(".sum:not(:has(.several))")).to_have_text("2")
        expect(page.locator("#legend")).to_contain_text("several moves end here")
        expect(page.locator(".grid tfoot td")).to_have_text(["0", "1", ""])  # the pawn on c13
        turn, buttons = asked(page)["id"], page.locator("#choices button")
        at(page, "d7").tap()
        expect(buttons).to_have_text(
            ["Capture e7 and return to d7", "Stay on d7, using up 2 steps", "Cancel"]
        )
        press(page, "Cancel")
        press(page, "Hint")
        expect(page.locator("#advice")).to_contain_text(re.compile("expert would play: .*e7"))
        expect(page.locator("#status")).to_contain_text("The hawk walks exactly 2 steps")
        expect(page.locator(".board .better")).to_have_count(1)
        page.evaluate("scrollTo(0, 0)")
        at(page, "e8").tap()
        expect(buttons).to_have_text(["d7 to e8 in 2 steps, capturing e7", "d7 to e8 in 2 steps", "Cancel"])
        for button in buttons.all():
            expect(button).to_be_in_viewport(ratio=1)
        assert asked(page)["id"] == turn
        buttons.first.tap()
        expect(page.locator(".moves")).to_contain_text("greedy goes")
        dice = wait_for(lambda: asked(page))["view"]["dice"]
        press(page, "Take back")
        expect(page.locator(".piece.hawk[data-square=d7]")).to_have_count(1)
        expect(page.locator(".moves")).not_to_contain_text("greedy goes")
        at(page, "d9").tap()
        expect(page.locator(".moves")).to_contain_text("greedy goes")
        assert wait_for(lambda: asked(page))["view"]["dice"] == dice


@pytest.mark.long
def test_the_end_of_a_round_is_shown_on_its_own_board_and_the_keyboard_works():
    position = hawk_position("h7", ["b10", "a13"], to_move=2, dice=[1, 2])
    with from_position(position, "random") as (_, page):
        expect(at(page, "b13")).to_be_visible()
        expect(page.locator("#status")).to_contain_text("Your last pawn in play walks 3 steps")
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
        held = []
        page.route("**/draft?*", lambda route: held.append(route), times=1)
        for square in [f"{column}{row}" for row in (1, 2) for column in "abcdef"]:
            at(page, square).click()  # all twelve before the first reply, and more than there are soldiers
        held[0].continue_()
        expect(page.locator(".board .piece")).to_have_count(12)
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
        expect(page.locator(".moves")).to_contain_text("Human places a general 1 on")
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
        expect(page.locator("#trouble")).to_contain_text("That did not reach the referee")
        page.route("**/state?*", lambda route: route.abort())
        expect(page.locator("#trouble")).to_have_text("The referee does not answer. Trying again…")
        page.unroute("**/state?*")
        expect(page.locator("#trouble")).to_contain_text("nothing was played")

        page.route("**/answer?*", lambda route: held.append(route))
        at(page, "c13").dblclick()
        wait_for(lambda: page.locator(CHOICES).count() == 0 and held)
        held[0].continue_()
        for tab in page, other:
            expect(tab.locator(".piece.hawk[data-square=c13]")).to_have_count(1)
            expect(tab.locator("#status")).to_contain_text("The hawk walks exactly")
        assert len(held) == 1
        expect(page.locator("#trouble")).to_be_hidden()
        page.route("**/hint?*", lambda route: route.abort())
        press(page, "Hint")
        expect(page.locator("#trouble")).to_contain_text("No hint came")
        play.kill()
        expect(page.locator("#trouble")).to_be_visible()


@pytest.mark.long
def test_a_running_match_is_given_up_only_after_a_question_and_back_shows_the_present():
    with seated(EPERVIER) as (_, page):
        at(page, "c13").click()
        expect(page.locator("#status")).to_contain_text("The hawk walks exactly")
        page.get_by_role("link", name="New match").click()
        page.go_back()
        page.wait_for_selector(".board")
        assert page.locator(".piece.hawk[data-square=c13]").count() == 1  # in the very first board
        page.get_by_role("link", name="New match").click()
        page.get_by_label("Your seat").select_option("2")
        press(page, "Start")
        expect(page.get_by_role("heading")).to_have_text("Abandon the match under way?")
        page.get_by_role("link", name="Keep playing").click()
        expect(page.locator(".piece.hawk[data-square=c13]")).to_have_count(1)
        page.go_back()
        press(page, "Abandon it and start")
        expect(page.locator("#status")).to_contain_text("Choose a pawn")
        assert not Path("records").exists()


@pytest.mark.long
def test_each_move_waits_to_be_seen_with_reduced_motion_and_the_newest_is_in_view():
    with seated(("epervier", *["random"] * 4), viewport={"width": 1280, "height": 720}) as (_, page):
        expect(at(page, "c13")).to_be_visible()
        page.clock.install(time=0)
        page.clock.pause_at(60)
        at(page, "c13").click()
        wait_for(lambda: asked(page))
        skip, moves = page.locator("#skip"), page.locator(".moves li")
        wait_for(lambda: page.clock.run_for(50) or "goes from" in moves.last.inner_text())
        listed = moves.count()
        page.clock.run_for(300)
        assert moves.count() == listed
        skip.click()
        expect(page.locator("#status")).to_contain_text("The hawk walks exactly")
        expect(moves.last).to_contain_text("Human rolls")
        expect(moves.last).to_be_in_viewport(ratio=0.9)


@pytest.mark.long
def test_a_person_resigns_and_a_record_that_cannot_be_saved_is_offered_as_a_download():
    Path("file").touch()
    with seated((*EPERVIER, "--records", "file/records")) as (_, page):
        press(page, "Resign")
        press(page, "Cancel")
        press(page, "Resign")
        press(page, "Yes, resign")
        expect(page.locator("#status")).to_have_text("You have resigned. You lose: random wins.")
        expect(page.locator(".panel")).to_contain_text("† by resignation")
        expect(page.locator("#notices").get_by_role("alert")).to_contain_text(
            "could not be saved as file/records/"
        )
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the record").click()
        assert open_record(download.value.path()).ranks == (2, 1)
