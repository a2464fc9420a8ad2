"""The main paths in Firefox and in WebKit. All other tests of the pages use Chromium."""

import json
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from referee.build.archives import zip_folder
from referee.report.site.rendering import replay_page
from tests.support.arenas import invite, serving
from tests.support.commands import referee, wait_for
from tests.support.folders import quick_bot, tournament
from tests.support.matches import random_record
from tests.support.other_browsers import OTHER_BROWSERS
from tests.support.play_page import serving_play

BOX_IN_VIEW = """arguments[0].scrollIntoView({ block: "nearest" });
return arguments[0].getBoundingClientRect().toJSON();"""


class Visitor:
    """Someone at the browser, who waits for what they look for."""

    def __init__(self, driver):
        self.driver = driver
        # Each driver has its own errors for a question that meets a page as it unloads, so all are retried.
        self._wait = WebDriverWait(driver, 60, 0.1, [WebDriverException])

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        def first(_):
            return next(
                (part for part in self.all(selector) if text in part.get_property("textContent")), None
            )

        return self._wait.until(first, f"no {selector} with {text!r}")

    def click(self, selector, text=""):
        """By its place on the screen, since WebKit's driver cannot click a part of a picture."""
        box = self.box(selector, text)
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(
            box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        ).click()
        actions.perform()

    def box(self, selector, text=""):
        return self._wait.until(
            lambda driver: driver.execute_script(BOX_IN_VIEW, self.find(selector, text)),
            f"no {selector} with {text!r}",
        )

    def open_file(self, path):
        self.driver.get(Path(path).resolve().as_uri())


@pytest.mark.long
@pytest.mark.timeout(480)
@pytest.mark.parametrize("browser", OTHER_BROWSERS)
def test_the_main_paths(browser):
    with browser() as driver:
        driver.set_window_size(1200, 850)
        visitor = Visitor(driver)
        a_site_is_read_from_disk(visitor)
        replays_of_the_other_games_are_drawn(visitor)
        a_bot_is_uploaded(visitor)
        back_after_a_move_shows_the_present_position(visitor)


def a_site_is_read_from_disk(visitor):
    bots = [quick_bot("first"), quick_bot("last", "moves[-1]")]
    referee("run", tournament(bots=bots, deals=1, options={"max_turns": 2}, site={"analysis_s": 20}))
    visitor.open_file("results/cup/site/index.html")
    visitor.click("a.bot", "first")
    visitor.find("h1", "first")
    visitor.click("nav a", "Matches")
    visitor.click("#rows a")
    visitor.find(".graph .course")
    steps_to_the_end(visitor)


def replays_of_the_other_games_are_drawn(visitor):
    for record in (
        random_record("strategie", options={"mode": "quick", "quiet_turns": 3}),
        random_record("connect-four"),
    ):
        path = Path(f"{record.result.id}.html")
        path.write_text(replay_page(record, "en"), encoding="utf-8")
        visitor.open_file(path)
        steps_to_the_end(visitor)


def steps_to_the_end(visitor):
    visitor.click("#forward")
    visitor.find("#link", "Step 1 /")
    visitor.find("#forward").send_keys(Keys.END)
    last = visitor.find("#link").text.split()[-1]
    visitor.find("#link", f"Step {last} /")
    assert visitor.box(".board .piece")["width"] > 10
    assert visitor.all(".moves li")


def a_bot_is_uploaded(visitor):
    token = invite("Zoé")
    Path("mine.zip").write_bytes(zip_folder(Path(quick_bot("mine"))))
    with serving() as arena:
        visitor.driver.get(arena.url + "sign-in")
        visitor.find("[name=token]").send_keys(token, Keys.ENTER)
        visitor.find(".account", "Zoé")
        visitor.click("nav a", "Submit")
        visitor.find("#archive").send_keys(str(Path("mine.zip").resolve()))
        visitor.click("#send")
        visitor.find("#verdict", "Zoé")
        assert not visitor.all("#verdict .bad"), visitor.find("main").text
        visitor.driver.get("about:blank")


def back_after_a_move_shows_the_present_position(visitor):
    with serving_play("epervier", quick_bot("first"), "--in-order", "--seed", 1) as (_, url):

        def turn():
            with urlopen(url + "state") as response:
                return json.load(response)["turn"]

        visitor.driver.get(url)
        visitor.click(".choice[data-at=c13]")
        visitor.find("#status", "The hawk walks")
        visitor.driver.execute_script("document.documentElement.dataset.left = ''")
        visitor.click("nav a", "Rules")
        visitor.find("article.rules")
        played = turn()  # as from a second tab
        urlopen(f"{url}answer?{urlencode({'id': played['id'], 'move': played['moves'][0]})}", b"").close()
        hawk = wait_for(turn)["view"]["hawk"]
        visitor.driver.back()
        visitor.find("html:not([data-left]) #match")  # Back may restore the page, which must then load again
        assert visitor.find(".board .hawk").get_dom_attribute("data-square") == hawk != "c13"
        visitor.click("#take-back")
        visitor.find(".board .hawk[data-square=c13]")
