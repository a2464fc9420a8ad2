"""The pages of `referee play` on a phone, with the longest names, and on a desktop."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import serious_violations
from tests.support.browser import needs_chromium
from tests.support.folders import quick_bot
from tests.support.layout import LONGEST_NAME, out_of_sight
from tests.support.play_page import CHOICES, play_to_the_end, press, seated

pytestmark = [needs_chromium, pytest.mark.long]


def assert_it_fits(page, *looks):
    for width, theme in looks:
        page.set_viewport_size({"width": width, "height": 640})
        page.emulate_media(color_scheme=theme)
        assert serious_violations(page) == []
    assert out_of_sight(page) == []


@pytest.mark.parametrize(
    ("game", "opponents", "options"),
    [
        ("epervier", 4, ("-o", "max_turns=1")),
        ("strategie", 3, ("-o", "mode=teams", "-o", "quiet_turns=1")),
        ("openspiel:tic_tac_toe", 1, ()),
    ],
)
def test_nothing_overflows_at_320_pixels_in_french_with_the_longest_names(game, opponents, options):
    honest, cheat = quick_bot("honest", games=[game]), quick_bot("cheat", "'z' * 99", games=[game])
    bots = [f"{honest},name={letter * 64}" for letter in "ABC"[: opponents - 1]] + [
        f"{cheat},name={LONGEST_NAME}"
    ]
    with seated((game, *bots, *options, "--language", "fr")) as (_, page):
        expect(page.locator(CHOICES).first).to_be_visible()
        assert_it_fits(page, (1280, "light"), (320, "dark"))
        page.get_by_role("link", name="Nouveau match").click()
        expect(page.locator("[name=opponent]")).to_have_count(opponents)
        assert_it_fits(page, (320, "light"))
        press(page, "Commencer")
        expect(page.locator("#abandon")).to_be_visible()
        assert_it_fits(page)
        page.get_by_role("link", name="Continuer à jouer").click()
        if game == "strategie":
            press(page, "Placer le reste pour moi")
            press(page, "C’est prêt")
        play_to_the_end(page, each_turn=assert_it_fits)
        assert_it_fits(page, (320, "light"))
