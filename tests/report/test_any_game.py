"""What the pages say of any game: its moves, its chances, its ending and its bots' evaluations."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.game.contract import OMNISCIENT, Chance, Observation, Outcome, Rules
from referee.game.plugin import Game
from referee.game.simultaneous import SimultaneousState
from referee.match.annotation import MATE, Annotation
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.start import Start
from referee.play.seat_frames import SeatFrames
from referee.report.site import presenter, view_changes, words
from referee.report.site.about import about_match
from referee.report.site.rendering import replay_page
from referee.report.site.view_changes import ViewChanges
from tests.support.browser import browsing, needs_chromium
from tests.support.layout import out_of_sight
from tests.support.matches import play_out, random_record, scheduled_match


class Pennies(Rules):
    """A prize is drawn, and both seats show a coin at once. It has no events and no words of its own."""

    name = "pennies"

    def start(self):
        return PenniesState(self.sides)


class PenniesState(SimultaneousState):
    prize, coins, chance = "", (), Chance("prize", ["gold"])

    def resolve(self, outcome):
        self.prize, self.chance = outcome, None

    def seats_to_move(self):
        return [] if self.chance or self.coins else self.sides

    def moves_of(self, seat):
        return ["heads", "tails"]

    def play_together(self, choices):
        self.coins = tuple(choices.values())

    def observe(self, viewer, events_seen=0):
        return Observation({"prize": self.prize, "over": bool(self.coins)})

    def outcome(self):
        return Outcome([1, 1])


@pytest.fixture
def pennies(monkeypatch):
    """A match in which seat 1 has chosen."""
    for module in presenter, view_changes, words:
        monkeypatch.setattr(module, "find_game", lambda _: Game(Pennies))
    match = Match(replace(scheduled_match(), config=MatchConfig(Pennies.configure({}))))
    match.advance()
    match.answer("heads", 1.0)
    return match


def story_of(frames):
    return [sentence for frame in frames for _, _, story in frame["seen"] for sentence in story]


def test_a_person_reads_the_moves_of_a_game_with_no_events_but_no_choice_before_making_their_own(pennies):
    frames = SeatFrames(pennies, 2, "en")
    assert story_of(frames.frames()) == ["Chance draws: gold."]
    pennies.advance()
    pennies.answer("tails", 1.0)
    assert story_of(frames.frames())[1:] == ["bot 1 plays: heads.", "bot 2 plays: tails."]


@pytest.mark.parametrize(
    ("viewer", "story"),
    [
        (OMNISCIENT, ["Chance draws: gold.", "a plays: heads.", "b plays: tails."]),
        (2, ["Chance draws.", "b plays: tails."]),
    ],
)
def test_with_secrets_a_seat_reads_only_its_own_moves_from_the_record(pennies, viewer, story):
    pennies.advance()
    pennies.answer("tails", 1.0)
    rules = pennies.config.rules
    rules.has_secrets, state = True, rules.start()
    changes = ViewChanges(rules, "en", "ab", viewer)
    told = changes.follow(state, None).story
    for step in pennies.history:
        (state.resolve if step.by is PlayedBy.CHANCE else state.play)(step.text)
        told += changes.follow(state, step).story
    assert told == story


def test_a_replay_names_the_tally_that_broke_a_tie():
    record = random_record(seats=3, options={"max_turns": 1})
    details = {"attacker_totals": [4, 4, 1], "hawk_totals": [5, 3, 1]}
    record = replace(record, result=replace(record.result, ranks=(2, 1, 3), details=details))
    assert about_match(record, "en")["tieBreaks"] == [
        {"seats": [2, 1], "level": "Attacker total", "by": "Hawk total", "values": [3, 5]}
    ]


@pytest.mark.long
@needs_chromium
def test_a_replay_has_its_opening_its_ending_the_evaluations_and_a_models_reasoning():
    pytest.importorskip("pyspiel")
    match = Match(scheduled_match("openspiel:chess", start=Start(("e4", "e5"), name="Open game")))
    for move in "Qh5", "Nc6", "Bc4":
        match.advance()
        match.answer(move, 12.0)
    match.advance()
    match.try_resign(1.0)
    reasoning = "<b>First</b>, the king.\n\n" + "Then the long line. " * 300
    said = [Annotation(0.4, reasoning=reasoning), Annotation(-0.3), Annotation(MATE - 2)]
    record = replace(play_out(match), annotations=dict(enumerate(said)))
    Path("match.html").write_text(replay_page(record, "en"), encoding="utf-8")
    with browsing() as page:
        page.goto(Path("match.html").resolve().as_uri() + "#step=1")
        expect(page.locator("#opening")).to_have_text("Opening: Open game (e4, e5)")
        expect(page.locator("#outcome")).to_have_text("How it ended: Resignation. bot 1 resigns.")
        assert page.locator(".story").inner_text().splitlines()[-1] == "Thinking time: 12 ms"
        assert page.locator("#reasoning").inner_text() == reasoning
        assert out_of_sight(page) == []
        expect(page.locator(".graph .course")).to_have_count(2)
        page.locator(".graph .mark-point").last.click()
        expect(page.locator("#annotation")).to_have_text("mate in 2")
        expect(page.locator(".moves li").last).to_contain_text("c4. bot 1 resigns.")


@pytest.mark.long
@needs_chromium
def test_a_score_sheet_tells_resignations_from_forfeits_and_which_seat_of_a_bot_won():
    scheduled = scheduled_match("strategie", options={"mode": "three"})
    match = Match(replace(scheduled, bots=scheduled.bots[:1] * 3))
    while match.advance():
        match.try_resign(1.0)
    Path("match.html").write_text(replay_page(match.record(), "en"), encoding="utf-8")
    with browsing() as page:
        page.goto(Path("match.html").resolve().as_uri() + "#step=9999")
        expect(page.locator(".panel p")).to_have_text(re.compile(r"bot 1 N°\d won .*: by resignation\."))
