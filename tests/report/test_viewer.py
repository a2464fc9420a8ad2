"""The replay viewer: its analysis, its faults, and how it fits a screen."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.analysis.match_analysis import analyse_match
from referee.match.annotation import Annotation
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.record import LogEntry, PlayedBy
from referee.report.site.analysis import analysis_data
from referee.report.site.frames import replay_data
from referee.report.site.rendering import replay_page
from tests.support.accessibility import serious_violations
from tests.support.browser import browsing, needs_chromium
from tests.support.layout import LONGEST_NAME, out_of_sight
from tests.support.matches import play_out, random_record, scheduled_match


def page_of(record, language="en", analysis=None):
    Path("match.html").write_text(replay_page(record, language, analysis), encoding="utf-8")
    return Path("match.html").resolve().as_uri()


def crashed_record(**settings):
    """Seat 2 fills its log, and crashes at its first decision after step 12."""
    match = Match(scheduled_match(**settings))
    while match.advance() != 2 or len(match.history) < 12:
        match.answer(match.moves[-1], 1.5)
    match.fault_answer(
        replace(Violation.of(FaultCode.EXITED, status=1), stderr="ValueError: the cause\n"), 1.0
    )
    return replace(play_out(match), logs=(LogEntry(3, 2, "chatter\n", cut_at_kb=32),))


def test_the_frame_that_ends_a_round_has_that_rounds_board():
    record = random_record(options={"max_turns": 3})
    view = {}
    for frame in replay_data(record, "en")["frames"]:
        changes, events, _ = frame["seen"][0]
        view |= changes
        if any("round_end" in event for event in events):
            break
    (walk,) = (event["walk"] for event in events if "walk" in event)
    assert (view["round"], view["hawk"], len(view["grid"])) == (1, walk["target"], 1)


def test_the_graph_starts_level_and_ends_at_the_result():
    record = random_record(seed=2)
    data = analysis_data(analyse_match(record), record, "en")
    first, last = data["course"][0], data["course"][-1]
    assert abs(first[1]) < 0.7
    assert last == [len(record.history), *data["lead"]]
    assert (
        data["lead"][0]
        == record.result.details["attacker_totals"][0] - record.result.details["attacker_totals"][1]
        != 0
    )


@needs_chromium
def test_the_viewer_shows_the_forfeit_its_traceback_the_analysis_and_the_bots_own_marks():
    record = crashed_record(options={"max_turns": 6})
    analysis = analyse_match(record)
    worst = analysis.mistakes[0]
    record = replace(record, annotations={worst.step - 1: Annotation(-1.5, 2, "<b>risky</b>", ("c4", "z99"))})
    with browsing(viewport={"width": 360, "height": 700}) as page:
        page.goto(page_of(record, "fr", analysis))
        heading = page.locator(".match-heading .fault")
        expect(heading).to_contain_text("Forfait de bot 2. Plantage")
        expect(heading).not_to_contain_text("exited")
        expect(heading).to_be_in_viewport()
        heading.get_by_role("link").click()
        expect(page.locator("#notes pre")).to_contain_text("ValueError: the cause")
        expect(page.locator("#notes pre")).to_be_in_viewport(ratio=1)
        expect(page.locator(".story")).to_contain_text("le remplaçant de bot 2")
        expect(page.locator(".graph .mark-fault")).to_have_count(2)  # the analysis and the evaluations
        page.get_by_role("slider").fill("4")
        expect(page.locator("#notes pre")).to_contain_text("coupé")

        page.locator(".worst a").first.click()
        expect(page.locator("#link")).to_have_text(re.compile(f"^Pas {worst.step} /"))
        expect(page.locator(".story .better")).to_contain_text(re.compile(r"Mieux de \d,\d"))
        expect(page.locator(".board .better")).to_have_count(1)
        expect(page.locator(".board .marked")).to_have_count(1)
        expect(page.locator("#annotation")).to_have_text(
            "évaluation −1,5 · profondeur 2 · cases marquées c4 z99 · <b>risky</b>"
        )
        page.evaluate("location.hash = 'main'")  # as the skip link does
        expect(page.locator("#link")).to_have_text(re.compile(f"^Pas {worst.step} /"))
        page.locator(".graph .mark-fault").first.dispatch_event("click")
        expect(page.locator("#notes pre")).to_contain_text("ValueError")

        walk = next(
            n for n, step in enumerate(record.history) if step.by is PlayedBy.BOT and "-" in step.text
        )
        page.get_by_role("slider").fill(str(walk))
        assert page.evaluate("forward.click(), document.getAnimations().length") > 0


@pytest.mark.long
@needs_chromium
def test_the_arrows_step_from_the_view_menu_and_allies_share_a_colour():
    record = random_record("strategie", options={"mode": "teams", "quiet_turns": 2})
    with browsing() as page:
        page.goto(page_of(record) + "#step=20")
        page.locator("#viewer").focus()
        page.locator("#viewer").select_option("1")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#viewer")).to_have_value("1")
        own_steps = sum(step.seat == 1 for step in record.history[:20])
        expect(page.locator("#link")).to_contain_text(f"Moment {own_steps - 1} /")
        page.locator("#last").click()
        one, two, three, four = (
            page.locator(f".board .seat-{seat} .body").first.evaluate("e => getComputedStyle(e).fill")
            for seat in (1, 2, 3, 4)
        )
        assert one == three != two == four


@pytest.mark.long
@needs_chromium
def test_the_viewer_fits_a_phone_and_a_desktop_in_both_themes():
    records = [
        crashed_record(seats=5, options={"max_turns": 2}),
        random_record("strategie", options={"quiet_turns": 2}),
    ]
    with browsing() as page:
        for record in records:
            names = tuple(f"{seat}{LONGEST_NAME[1:]}" for seat in range(len(record.result.bots)))
            record = replace(record, result=replace(record.result, bots=names))
            page.goto(page_of(record, "fr", analyse_match(record)) + f"#step={len(record.history) - 2}")
            page.reload()
            for width, theme in (320, "light"), (1280, "dark"):
                page.emulate_media(color_scheme=theme)
                assert out_of_sight(page, width) == []
                assert serious_violations(page) == []
