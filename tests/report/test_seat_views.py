"""A seat's view of a replay, and the list of moves in play, tell nothing that the seat did not know."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.analysis.match_analysis import analyse_match
from referee.game.registry import find_game
from referee.match.annotation import Annotation
from referee.match.match import Match
from referee.match.record import LogEntry, PlayedBy
from referee.match.replay import states
from referee.report.site.rendering import replay_page
from tests.support.browser import browsing, needs_chromium
from tests.support.matches import scheduled_match

pytestmark = needs_chromium

SCHEDULED = {"game": "strategie", "options": {"mode": "quick", "quiet_turns": 6}, "tolerated_faults": 1}
EVERY_PAGE = """() => Array.from({ length: Number(link.textContent.split("/")[1]) }, () => {
  const whole = document.querySelector("main").outerHTML;
  document.getElementById("forward").click();
  return whole;
}).join("\\0")"""


def peaceful_moves():
    """The moves of a match in which nobody fights, so that no piece is revealed."""
    match, lots = Match(scheduled_match(**SCHEDULED)), random.Random(3)
    while match.advance():
        match.answer(lots.choice([move for move in match.moves if not re.search("[x?]", move[2:3])]), 1.0)
    return [step for step in match.history if step.by is PlayedBy.BOT]


def with_secrets_of_seat_2(steps, shift):
    """The match with seat 2's ordinary pieces shifted round, and with other times, notes and logs."""
    placed = [s.text.split("@") for s in steps if s.seat == 2 and re.match("(sold|lieu|gene).*@", s.text)]
    shifted = placed[shift:] + placed[:shift]
    swaps = {f"{kind}@{at}": f"{other}@{at}" for (kind, at), (other, _) in zip(placed, shifted, strict=True)}
    match = Match(scheduled_match(**SCHEDULED))
    for step in steps:
        match.advance()
        match.answer(swaps.get(step.text, step.text), 1.0 + shift * (step.seat == 2))
    assert not match.advance()
    record = match.record()
    secrets = {index: shift * (step.seat == 2) for index, step in enumerate(record.history)}
    return replace(
        record,
        annotations={
            index: Annotation(index + secret, note=f"plan {secret}") for index, secret in secrets.items()
        },
        logs=tuple(
            LogEntry(index, record.history[index].seat, f"log {secret}") for index, secret in secrets.items()
        ),
    )


def address_of(record, analysis=None):
    Path("match.html").write_text(replay_page(record, "en", analysis), encoding="utf-8")
    return Path("match.html").resolve().as_uri()


def test_a_seats_whole_page_is_the_same_whatever_the_other_seats_secrets_were():
    steps, seats_pages, full_pages = peaceful_moves(), [], []
    with browsing(reduced_motion="reduce") as page:
        for shift in 0, 1:
            record = with_secrets_of_seat_2(steps, shift)
            address = address_of(record, analysis := analyse_match(record))
            assert {mistake.seat for mistake in analysis.mistakes} == {1, 2}
            page.goto("about:blank")
            page.goto(f"{address}#step={len(record.history) - 1}")
            full_pages.append(page.locator("main").inner_text())
            page.locator("#viewer").select_option("1")
            page.locator("#first").click()
            seats_pages.append(page.evaluate(EVERY_PAGE).split("\0"))
        assert seats_pages[0] == seats_pages[1]
        assert full_pages[0] != full_pages[1]

        encoder, known = find_game("strategie").encoder, []
        for _, state in states(record):
            view, events = state.observe(1)
            known.append(repr((encoder.view(view), events)))
        assert len(seats_pages[0]) + 1 == len(set(known)) < len(known)

        expect(page.get_by_role("slider")).to_have_attribute("max", str(len(seats_pages[0])))
        page.locator(".worst a").first.click()
        expect(page.locator(".story .better")).to_be_visible()
        expect(page.locator("#viewer")).to_have_value("1")
        links = page.locator("main a").evaluate_all("links => links.map((link) => link.hash)")
        assert [link for link in links if "view=1" not in link or "step=" in link] == []
        listed = page.locator(".moves li").last.get_attribute("data-step")
        assert int(listed) <= int(page.locator("#link").inner_text().split()[1])

        place, shared = page.locator("#link").inner_text(), page.url
        assert f"&moment={place.split()[1]}&view=1" in shared
        page.locator("#viewer").select_option("0")
        by_step = f"{page.url}&view=1"
        assert f"&step={place.split()[1]}&" not in by_step
        for link in shared, by_step:
            page.goto("about:blank")
            page.goto(link)
            expect(page.locator("#link")).to_have_text(place)
            assert page.url == shared


@pytest.mark.long
def test_another_seats_fault_is_told_without_the_moves_that_it_quotes():
    match = Match(scheduled_match("strategie", options={"mode": "quick"}))
    while match.advance() != 2:
        match.answer(match.moves[0], 1.0)
    match.fault_answer(match.try_answer("flag@z99", 1.0), 1.0)
    with browsing() as page:
        page.goto(address_of(match.record()) + "#step=999")
        assert "flag@z99" in page.locator("main").inner_html()
        page.locator("#viewer").select_option("1")
        expect(page.locator(".match-heading .fault")).to_contain_text("bot 2 forfeits. Illegal move.")
        assert "@" not in page.locator("main").inner_html()
