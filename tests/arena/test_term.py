"""A teacher's whole term in a browser: the class list, uploads, the deadline, the final and the grades."""

import csv
import io
import json
import os
import re
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.build.archives import zip_folder
from referee.report.site.words import translations
from tests.support.accessibility import serious_violations
from tests.support.arenas import serving
from tests.support.browser import browsing, needs_chromium
from tests.support.commands import referee, wait_for
from tests.support.folders import quick_bot
from tests.support.layout import out_of_sight

pytestmark = [needs_chromium, pytest.mark.long, pytest.mark.timeout(480)]

CLASS = "Name,Email\nZoé <b>,zoe@school.test\nBob,bob@school.test\nCid,cid@school.test\n"
MARKS = {"entered": 8, "beats": {"house": 4}, "max_deals": 20}
# It passes the check, whose matches are shorter than the arena's.
CRASHES_LATE = (
    "print('my secret', file=sys.stderr) or moves[0 // (turn['view']['epervier']['hawk_turns'] < 2)]"
)


def zipped(name, choice="moves[0]", manifest=None):
    Path(name).write_bytes(zip_folder(Path(quick_bot("bot", choice, **manifest or {}))))
    return name


def slow_house():
    """It is slow to start, so that the ladder does not take all the CPU time from the browser."""
    script = Path(quick_bot("slow house", name="house"), "bot.py")
    script.write_text(f"import time\ntime.sleep(1)\n{script.read_text()}")
    return script.parent.name


class Visitor:
    """Someone at the browser, who finds things by the words on the page."""

    def __init__(self, page, arena, language):
        self.page, self.arena, self.language = page, arena, language
        self.words = translations("epervier", language)

    def say(self, key, *values):
        table, name = key.split(".")
        return self.words[table][name].format(*values)

    def open(self, key):
        self.page.get_by_role("link", name=self.say(key), exact=True).first.click()

    def press(self, key, about="", twice=False):
        button = self.page.get_by_role("button", name=f"{self.say(key)} {about}".strip(), exact=True)
        for _ in range(1 + twice):
            button.click()

    def sees(self, place, key, *values):
        expect(self.page.locator(place)).to_contain_text(self.say(key, *values))

    def sign_in(self, token):
        self.page.goto(self.arena.url + "sign-in")
        self.page.get_by_label(self.say("account.token")).fill(token)
        self.press("account.sign_in")

    def upload(self, file):
        self.open("pages.submit")
        self.page.get_by_label(self.say("submit.archive")).set_input_files(file)
        self.press("submit.send")

    def finds_the_page_sound(self):
        """On a phone in the dark, and on a desktop in the light. French is the tighter fit."""
        for width, theme in [(320, "dark"), (1280, "light")] if self.language == "fr" else []:
            self.page.emulate_media(color_scheme=theme)
            assert out_of_sight(self.page, width) == []
            assert serious_violations(self.page) == []

    def download(self, link):
        with self.page.expect_download() as download:
            link.click()
        return Path(download.value.path()).read_bytes()


@pytest.mark.parametrize(
    ("flags", "language"), [((), "en"), (("--self-signed",), "fr")], ids=["plain", "tls"]
)
def test_a_term(flags, language):
    Path("class.csv").write_text(CLASS, encoding="utf-8")
    invited = csv.DictReader(io.StringIO(referee("invite", "--list", "class.csv", "--out", "arena").stdout))
    zoe, bob, _ = (row["token"] for row in invited)
    teacher = referee("invite", "--organiser", "--out", "arena").stdout.strip()
    settings = {"deadline": "2999-03-01 23:59 Europe/Paris"}
    with (
        serving(*flags, bots=[slow_house()], language=language, arena=settings, marks=MARKS) as arena,
        browsing(ignore_https_errors=True) as page,
    ):
        visitor = Visitor(page, arena, language)
        a_student_starts_from_the_kit(visitor, bob)
        match_link = a_student_finds_her_traceback(visitor, zoe)
        she_replaces_her_bot_over_a_bad_connection(visitor)
        page.goto(match_link)
        expect(page.locator("main")).to_contain_text("my secret")
        spectators_follow_the_ladder(visitor)
        the_teacher_closes_and_gives_more_time(visitor, teacher, bob, zoe)
        the_teacher_plays_the_final_and_gets_the_grades(visitor, teacher, bob)
        page.goto(arena.url + "live.html")
        arena.process.kill()
        visitor.sees("#playing", "live.unreachable")
        visitor.sees("#arena-status", "status.unreachable")
        expect(page.locator("#boards section")).to_have_count(0)


def a_student_starts_from_the_kit(visitor, token):
    page = visitor.page
    page.goto(visitor.arena.url)
    visitor.sees("#arena-status", "status.open_until", "2999-03-01 23:59 Europe/Paris")
    visitor.open("pages.start")
    expect(page.locator("table").last).to_contain_text("2999-03-01 23:59 Europe/Paris")
    visitor.finds_the_page_sound()
    Path("kit.zip").write_bytes(visitor.download(page.get_by_role("link", name="Python")))
    assert {"bot.toml", "README.md"} <= {*zipfile.ZipFile("kit.zip").namelist()}
    visitor.open("start.read_rules")
    assert page.locator(".rules img").first.evaluate("picture => picture.naturalWidth") > 0
    visitor.finds_the_page_sound()
    visitor.open("pages.submit")
    page.get_by_label(visitor.say("submit.archive")).set_input_files("kit.zip")
    for typed, key, values in ("wrong", "submit.refused", ()), (token, "submit.owner", ("Bob",)):
        page.get_by_label(visitor.say("account.token")).fill(typed)
        visitor.press("submit.send")
        visitor.sees("#verdict", key, *values)
    expect(page.locator("#steps li")).to_have_count(7)
    page.get_by_label(visitor.say("submit.archive")).set_input_files("kit.zip")
    visitor.press("submit.send")
    visitor.sees("#owner", "submit.token_of", "Bob")
    visitor.sees("#replaces", "submit.which", "Bob")


def a_student_finds_her_traceback(visitor, token):
    page = visitor.page
    visitor.sign_in(token)
    visitor.sees("main", "me.no_bots")
    visitor.open("pages.submit")
    archive = page.get_by_label(visitor.say("submit.archive"))
    archive.set_input_files(zipped("mine.zip"))
    assert archive.evaluate("input => input.files[0].size")  # the browser now holds the file as it is
    os.utime(zipped("mine.zip", "'z9'"), (0, 0))
    visitor.press("submit.send")
    visitor.sees("#verdict", "submit.changed")
    archive.set_input_files("mine.zip")
    visitor.press("submit.send")
    visitor.sees("#verdict", "submit.choose_fixed")
    expect(archive).to_have_value("")
    assert ("is not one of the legal moves" in page.locator("#steps").inner_text()) == (
        visitor.language == "en"
    )
    visitor.upload(zipped("mine.zip", CRASHES_LATE))
    visitor.sees("#verdict", "submit.accepted", "mine", 1)
    visitor.sees("#verdict", "submit.owner", "Zoé <b>")
    visitor.open("pages.my_matches")
    wait_for(lambda: page.reload() and page.locator("#rows a").count())
    visitor.sees("#rows", "me.version", 1)
    visitor.finds_the_page_sound()
    page.locator("#rows a").first.click()
    expect(page.locator("main")).to_contain_text("ZeroDivisionError")
    expect(page.locator("main")).to_contain_text("my secret")
    visitor.sees("#analysis", "analysis.title")
    visitor.finds_the_page_sound()
    visitor.open("me.public_link")
    expect(page.locator(".board")).to_be_visible()
    match_id = page.url.partition("id=")[2][:12]
    assert "my secret" not in page.request.get(f"{visitor.arena.url}replays/{match_id}.js").text()
    return page.url.replace("?public", "")


def she_replaces_her_bot_over_a_bad_connection(visitor):
    def lose_the_reply(route):
        route.fetch(post_data=Path("mine (1).zip").read_bytes())
        route.abort()

    page = visitor.page
    page.route(re.compile(r"/submit\?"), lose_the_reply, times=1)
    page.route(re.compile("/uploads/"), lambda route: route.abort(), times=2)
    visitor.upload(zipped("mine (1).zip", "moves[-1]"))
    page.get_by_label(visitor.say("submit.replace", "mine")).check()
    visitor.press("submit.send")
    visitor.sees("#verdict", "submit.accepted", "mine", 2)

    visitor.upload(zipped("other.zip", manifest={"name": "mine"}))
    page.get_by_label(visitor.say("submit.new_bot")).check()
    visitor.finds_the_page_sound()
    visitor.press("submit.send")
    visitor.sees("#verdict", "submit.accepted", "other", 1)
    visitor.open("pages.me")
    expect(page.locator("section", has_text="other")).to_contain_text(visitor.say("me.in_final"))
    visitor.press("me.choose", "mine")
    expect(page.locator("section", has_text="mine")).to_contain_text(visitor.say("me.chosen"))
    expect(page.locator("#checks details")).to_have_count(4)
    visitor.press("me.restore", "mine 1")
    expect(page.locator("li", has_text=visitor.say("me.version", 3))).to_contain_text(visitor.say("me.plays"))
    visitor.sees("#marks", "marks.beats", "house")
    visitor.finds_the_page_sound()


def spectators_follow_the_ladder(visitor):
    page = visitor.page
    visitor.open("pages.index")
    page.locator(".heat a").first.focus()
    before = page.locator(".lead").inner_text()
    expect(page.locator(".lead")).not_to_have_text(before)
    expect(page.locator(".heat a:focus")).to_have_count(1)
    visitor.open("pages.live")
    expect(page.locator("#boards .placed.first").first).to_be_visible()
    visitor.finds_the_page_sound()
    page.goto(
        visitor.arena.url
        + page.get_by_role("link", name=visitor.say("live.replay")).first.get_attribute("href")
    )
    expect(page.locator(".board")).to_be_visible()


def the_teacher_closes_and_gives_more_time(visitor, teacher, late_student, other_student):
    page = visitor.page
    visitor.sign_in(teacher)
    visitor.sees("#entrants", "organiser.submitted", 2, 3)
    visitor.press("me.withdraw", "other", twice=True)
    expect(page.locator("#entrants")).not_to_contain_text("other")
    visitor.press("organiser.close")
    expect(page.locator("#arena-status")).to_contain_text(visitor.say("status.closed_by_organiser", "")[:-1])
    page.locator("select[name=entrant]").select_option("Bob")
    page.locator("[name=until]").fill(f"{datetime.now(UTC) + timedelta(days=2):%Y-%m-%dT%H:%M}")
    visitor.press("organiser.extend")
    visitor.finds_the_page_sound()
    visitor.press("account.sign_out")

    visitor.sign_in(other_student)
    visitor.upload("mine.zip")
    visitor.sees("#verdict", "submit.refused")
    visitor.sign_in(late_student)
    expect(page.locator("#arena-status")).to_contain_text(visitor.say("status.extended", "")[:-1])
    visitor.upload(zipped("kit.zip"))
    visitor.sees("#verdict", "submit.accepted", "kit", 2)
    wait_for(
        lambda: page.request.get(f"{visitor.arena.url}me/matches?version=2+kit").text().count("/me/matches/")
    )


def the_teacher_plays_the_final_and_gets_the_grades(visitor, teacher, late_student):
    page, url = visitor.page, visitor.arena.url
    page.goto(url + "final")
    visitor.sees("main", "status.no_final")
    visitor.sign_in(teacher)
    visitor.press("organiser.final", twice=True)
    visitor.sees("#arena-status", "status.final_over", 1)
    link = page.get_by_role("link", name=f"{visitor.say('me.final', 1)} CSV")
    grades = list(csv.DictReader(io.StringIO(visitor.download(link).decode("utf-8-sig"))))
    assert [(row["Email"], row["bot"], row["version"]) for row in grades] == [
        ("zoe@school.test", "mine", "3"),
        ("bob@school.test", "kit", "2"),
        ("cid@school.test", "", ""),
    ]
    ranks = {
        row["bot"]: str(row["rank"])
        for row in json.loads(Path("arena/final/results.json").read_text())["standings"]
    }
    assert [row["rank"] for row in grades] == [ranks["mine"], ranks["kit"], ""]
    visitor.sign_in(late_student)
    visitor.upload(zipped("kit.zip", "moves[-1]"))
    visitor.sees("#verdict", "submit.missed_final", "kit", 3, 1)
    visitor.open("pages.me")
    visitor.sees("main", "me.not_entered", 1)
    visitor.sees("#marks", "marks.of_final", 1)
    on_ladder = list(csv.DictReader(referee("grades", "--out", "arena", "--ladder").stdout.splitlines()))[1]
    assert (on_ladder["version"], bool(on_ladder["rank"])) == ("2", True)
    expect(page.locator("li", has_text=visitor.say("me.version", 2))).to_contain_text(
        visitor.say("me.final", 1)
    )
    for address in "", "final":
        page.goto(url + address)
        visitor.sees(".lead", "formats.round-robin")
    visitor.open("pages.matches")
    page.locator("#rows a").first.click()
    expect(page.locator(".board")).to_be_visible()


def test_the_live_page_keeps_a_games_secrets():
    bots = [quick_bot("one"), quick_bot("two")]
    with (
        serving(game="strategie", options={"mode": "quick", "quiet_turns": 5}, bots=bots) as arena,
        browsing() as page,
    ):
        page.goto(arena.url + "live.html")
        expect(page.locator("#boards .piece").first).to_be_visible()
        for match in page.request.get(arena.url + "live.json").json()["matches"]:
            view = match["view"]["strategie"]
            assert view["phase"] == "over" or all(p["revealed"] or not p["kind"] for p in view["pieces"])
