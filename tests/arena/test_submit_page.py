from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.build.archives import zip_folder
from tests.support.arenas import invite, serving
from tests.support.browser import browsing, needs_chromium
from tests.support.folders import quick_bot

pytestmark = needs_chromium


@pytest.mark.long
def test_a_zip_goes_in_by_the_form_and_its_matches_are_shown_live_with_their_secrets_kept():
    ann = invite("Ann")
    Path("<b>.zip").write_bytes(zip_folder(Path(quick_bot("mine"))))
    with serving(game="strategie", options={"mode": "quick", "quiet_turns": 5}) as arena, browsing() as page:
        page.goto(arena.url)
        page.get_by_role("link", name="Submit").click()
        page.get_by_label("as a zip").set_input_files("<b>.zip")
        for token, verdict in ("wrong", "the token is wrong"), (ann, "Accepted: <b> plays as version 1."):
            page.get_by_label("Your token").fill(token)
            page.get_by_role("button", name="Submit").click()
            expect(page.locator("#verdict")).to_contain_text(verdict)
        expect(page.locator("#steps li")).to_have_count(7)
        page.get_by_role("link", name="Leaderboard").click()
        expect(page.locator(".heat")).to_contain_text("<b>")
        page.get_by_role("link", name="Live").click()
        expect(page.locator("#boards .piece").first).to_be_visible()
        for match in page.request.get(arena.url + "live.json").json()["matches"]:
            view = match["view"]["strategie"]
            assert view["phase"] == "over" or all(
                piece["revealed"] or not piece["kind"] for piece in view["pieces"]
            )
        page.get_by_role("link", name="Matches").click()
        page.locator("#rows a").first.click()
        expect(page.locator(".board")).to_be_visible()
