"""The sample that a run analyses, and how analyses reach the site and `referee replay`."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.analysis import folder as analysis_folder
from referee.analysis.match_analysis import analyse_match
from referee.arena.ladder.publishing import publish_news
from referee.report.site.analysis import analysis_data
from referee.store.opening import open_store
from referee.store.tournament_state import TournamentState
from referee.tournament.analysis_sample import analyse_sample, choose_sample
from referee.tournament.config import load_tournament
from tests.support.browser import browsing, needs_chromium
from tests.support.commands import referee, referee_json
from tests.support.folders import matches, tournament
from tests.support.matches import random_record
from tests.support.played import played

SHORT = {"max_turns": 3}


def scripts(folder, part):
    return {path.stem for path in Path(folder, "site", part).glob("*.js")}


def worst_moves(folder, bot):
    page = Path(folder, f"site/bots/{bot}.html").read_text("utf-8")
    return [(match, int(step)) for match, step in re.findall(r"#id=(\w+)&amp;step=(\d+)", page)], page


def test_the_bots_take_turns_to_add_their_losses_while_the_decisions_last():
    usual = random_record(options=SHORT).result

    def match(name, winner, loser, decisions=10, forfeits=()):
        keys = {"bots": (winner, loser), "ranks": (1, 2), "decisions": decisions, "forfeits": forfeits}
        return replace(usual, id=name, **keys)

    results = [
        match("forfeit", "b", "a", forfeits=(2,)),
        match("too long", "b", "a", decisions=1000),
        *(match(f"c{number}", "b", "c") for number in range(9)),
        match("a0", "c", "a"),
        match("b0", "a", "b"),
    ]
    assert [result.id for result in choose_sample(results, 45)] == ["a0", "b0", "c0", "c1"]
    assert choose_sample(results, 9) == []


def test_a_run_analyses_its_sample_once_and_its_site_links_to_the_worst_moves(monkeypatch):
    cup = tournament(deals=1, options=SHORT, site={"analysis_s": 1})
    referee("run", cup, "--jobs", 1)
    links, page = worst_moves("results/cup", "random")
    assert scripts("results/cup", "analysis") == {match["id"] for match in matches()}
    assert "2 matches of 2 were analysed." in page
    monkeypatch.setattr(analysis_folder, "_judge", lambda *_: pytest.fail("it was analysed again"))
    referee("run", cup, "--jobs", 1)
    worst = referee_json("analyse", "results/cup", "--bot", "random", "--worst", 5)["worst"]
    assert links == [(move["id"], move["step"]) for move in worst] != []


def test_analyse_then_report_covers_every_match_and_the_worst_moves_get_the_replays():
    folder = played(["ann", "bob"], deals=7, options=SHORT, site={"replays": 11})
    assert not (folder / "analysis.db").exists()
    assert "Worst moves" not in worst_moves(folder, "ann")[1]
    referee("analyse", folder, "--jobs", 1)
    referee("report", folder)
    assert len(replays := scripts(folder, "replays")) == 11
    assert scripts(folder, "analysis") == replays
    for bot in "ann", "bob":
        links, page = worst_moves(folder, bot)
        assert len(links) == 5
        assert {match for match, _ in links} <= replays
        assert "14 matches of 14 were analysed." in page

    (folder / "analysis.db").write_text("damaged")
    referee("report", folder)
    assert scripts(folder, "analysis") == set()


def site_with_one_analysis():
    """Its match had no replay at first. Returns the folder, that match, and the worst moves of cy in it."""
    folder = played(["ann", "bob", "cy"], deals=1, options=SHORT, site={"replays": 2})
    wanted = next(m for m in matches() if m["id"] not in scripts(folder, "replays") and "cy" in m["bots"])
    worst = referee_json("analyse", folder, wanted["id"], "--bot", "cy")["worst"]
    referee("report", folder)
    return folder, wanted, worst


def test_a_match_analysed_by_its_id_gets_a_replay_with_its_analysis():
    folder, wanted, _ = site_with_one_analysis()
    assert scripts(folder, "analysis") == {wanted["id"]} < scripts(folder, "replays")


@pytest.mark.long
@needs_chromium
def test_an_analysed_match_is_marked_in_the_list_and_opens_on_the_bot_that_was_chosen():
    folder, wanted, worst = site_with_one_analysis()
    (other,) = scripts(folder, "replays") - {wanted["id"]}
    with browsing() as page:
        page.goto(f"{folder.as_uri()}/site/match.html#id={other}")
        expect(page.locator("#analysis pre")).to_contain_text(f"referee analyse RESULTS {other}")
        page.get_by_role("link", name="Rules").click()
        expect(page.locator("article h1")).to_contain_text("Épervier")
        page.get_by_role("link", name="Matches").click()
        page.select_option("[name=bot]", "cy")
        page.locator("#rows tr", has_text="analysed").get_by_role("link", name=wanted["id"]).click()
        expect(page.locator("#worst-seat option:checked")).to_have_text("cy")
        expect(page.locator(".worst a", has_not_text="cy ·")).to_have_count(0)
        cost = f"{worst[0]['cost']:.2f}"
        expect(page.locator(".worst li").first).to_contain_text(f"Better by {cost}:")
        page.select_option("#worst-seat", str(2 - wanted["bots"].index("cy")))
        expect(page.locator(".worst a", has_text="cy ·")).to_have_count(0)
        page.locator(".match-heading").get_by_role("link", name="cy").click()
        expect(page.locator(".worst-moves strong").first).to_have_text(f"−{cost}")
        page.locator(".worst-moves a").first.click()
        expect(page.locator("#worst-seat option:checked")).to_have_text("cy")


def test_a_cost_that_ends_in_a_half_is_rounded_for_the_viewer_as_for_the_terminal():
    analysis = analyse_match(record := random_record(options=SHORT))
    analysis = replace(analysis, decisions=[analysis.mistakes[0]._replace(cost=0.125)])
    assert str(analysis_data(analysis, record, "en")["mistakes"][0]["cost"]) == f"{0.125:.2f}" == "0.12"


def test_an_arenas_report_worker_analyses_a_finished_tournament():
    with open_store(played(["ann", "bob"], deals=1, options=SHORT, site={"analysis_s": 1})) as store:
        publish_news(store)
        assert len(scripts(store.folder, "analysis")) == 2


def test_an_evaluator_that_fails_costs_only_the_analysis(monkeypatch):
    monkeypatch.setattr(analysis_folder, "_judge", lambda *_: 1 / 0)
    with open_store(played(["ann", "bob"], deals=1, options=SHORT, site={"analysis_s": 1})) as store:
        analyse_sample(store, (notices := []).append)
    assert notices == ["The site lacks some analyses: ZeroDivisionError: division by zero"]


def test_the_sample_is_on_by_default_and_is_stored_where_release_0_1_0_does_not_look():
    assert load_tournament(tournament(site=None)).settings.site.analysis_s == 4
    with open_store(played(["ann", "bob"], deals=1, options=SHORT, site={"analysis_s": 7})) as store:
        assert store.metadata("contest")["site"] == [True, 200]
        assert TournamentState.load(store).site.analysis_s == 7


def test_a_replay_is_in_the_tournaments_language_and_has_the_analysis():
    folder = played(["ann", "bob"], deals=1, options=SHORT, language="fr", site={"replays": 0})
    command = ("replay", folder, matches(folder)[0]["id"])
    for flags, language in ([], "fr"), (["--language", "en"], "en"):
        referee(*command, "--html", "match.html", *flags)
        page = Path("match.html").read_text("utf-8")
        assert f'<html lang="{language}">' in page
        assert json.loads(re.search(r"<script>showAnalysis\((.*)\);</script>", page)[1])["mistakes"]
    usual, french, english = (
        referee(*command, *flags).stdout for flags in ([], ["--language=fr"], ["--language=en"])
    )
    assert usual == french != english
