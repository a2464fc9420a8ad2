"""A real `referee play`, and a person at its page."""

import json
from contextlib import contextmanager
from pathlib import Path

from tests.support.browser import browsing
from tests.support.commands import running, wait_for

CHOICES = "#choices button, .choice.next"
EPERVIER = ("epervier", "random", "-o", "max_turns=2")
STRATEGIE = ("strategie", "random", "-o", "mode=quick", "-o", "quiet_turns=1")


@contextmanager
def serving_play(*words):
    """Yields the process and the page's address."""
    with running("play", *words, "--no-browser", "--move-ms", 20_000) as play:
        yield play, play.stdout.readline().split()[-1]


@contextmanager
def playing(*words, **options):
    with serving_play(*words) as (play, url), browsing(**{"reduced_motion": "reduce"} | options) as page:
        page.goto(url)
        yield play, page


def seated(words, **options):
    return playing(*words, "--in-order", "--seed", 1, **options)


def hawk_position(hawk, pawns, to_move, dice):
    """Seat 1 is the hawk, and seat 2 has the pawns."""
    seats = {"game": "epervier", "seats": 2, "hawk_seat": 1, "to_move": to_move}
    return seats | {"hawk": hawk, "attackers": {"2": pawns}, "dice": dice}


def from_position(position, *words, **options):
    Path("position.json").write_text(json.dumps(position))
    return playing(position["game"], *words, "--from", "position.json", "--seed", 1, **options)


def asked(page):
    return page.request.get(page.url + "state").json()["turn"]


def at(page, square):
    return page.locator(f".choice[data-at={square}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def play_to_the_end(page, each_turn=lambda page: None):
    choices, over = page.locator(CHOICES), page.locator("#status strong")

    def is_persons_turn():
        if choices.or_(over).count():
            return True
        page.keyboard.press("Escape")  # it skips the showing of the others' moves
        page.wait_for_timeout(100)
        return False

    for _ in range(200):
        wait_for(is_persons_turn)
        each_turn(page)
        if over.count():
            return over.inner_text()
        page.locator("#choices > button:not(.cancel), .choice.next").last.click()
    raise AssertionError("the match did not end")
