"""Where a bot's annotations and logs are shown, and where they are not."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from referee.match.record_file import read_record, write_record
from referee.report.site.frames import replay_script
from referee.tournament.public_view import public_record
from tests.support.annotated import AWKWARD_NOTE, annotate_folder, annotated
from tests.support.browser import browsing, needs_chromium
from tests.support.commands import referee, refused
from tests.support.matches import random_record
from tests.support.played import played

SHORT = {"max_turns": 2}
HARMLESS_NOTE = '=1+1 </script><b>é</b>\\x1b[2J\\x9b\\n"end"'


def save(record):
    Path("match.json").write_text(write_record(record), encoding="utf-8")


def test_the_text_replay_has_each_annotation_beside_its_move_and_the_logs_if_asked():
    save(record := annotated(random_record(options=SHORT), AWKWARD_NOTE))
    plain, full = (referee("replay", "match.json", *flags).stdout for flags in ([], ["--logs"]))
    assert record.annotations
    for index in record.annotations:
        step, number = record.history[index], index + 1
        said = f"evaluation -0.5, depth {number}, marks a1 b2, {HARMLESS_NOTE}"
        line = f"Step {number}: {step.text} (1 ms): {said}\n"
        log = f"Log of bot {step.seat} (seat {step.seat}):\n  | logged at {number} é\\x1b[31m\n  | more\n"
        assert line in plain
        assert line + log in full
    assert "logged" not in plain
    assert referee("replay", "match.json", "--logs", "--step", number).stdout.count("logged at") == 1


def test_replay_prints_a_stored_match_as_a_record_that_verifies():
    folder = played(["Zoé", "日本\x9b😀"], deals=1, options=SHORT)
    record = annotate_folder(folder)[1]
    text = referee("replay", folder, record.result.id, "--json").stdout
    assert text.isascii()
    assert write_record(read_record(text)) == write_record(record)
    Path("match.json").write_text(text)
    assert "verified 1 match" in referee("verify", "match.json").stdout
    assert "cannot go with --step" in refused("replay", "match.json", "--json", "--step", 2)
    assert "cannot go with --html" in refused("replay", "match.json", "--json", "--html")


@pytest.mark.parametrize("logs", [True, False])
def test_a_site_has_annotations_only_if_it_has_logs(logs):
    folder = played(["ann", "bob"], deals=1, options=SHORT, site={"logs": logs})
    annotate_folder(folder)
    for replay in (folder / "site/replays").iterdir():
        replay.unlink()
    referee("report", folder)
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("arena.db")]
    replays = {path for path in files if path.parent.name == "replays"}
    assert len(replays) == 2
    for sign in b"ann thinks", b'"annotation":':
        assert {path for path in files if sign in path.read_bytes()} == (replays if logs else set())


def test_an_arena_gives_an_entrant_only_its_own_annotations_and_the_public_none():
    folder = played(["ann", "bob"], deals=1, options=SHORT)
    record = annotate_folder(folder)[0]
    public, anns = public_record(record), public_record(record, ["ann"])
    assert "annotation" not in replay_script(public, "en") + write_record(public)
    steps = json.loads(write_record(anns))["history"]
    assert {step["annotation"]["note"] for step in steps if "annotation" in step} == {"ann thinks"}


@needs_chromium
@pytest.mark.long
def test_the_viewer_shows_an_annotation_as_text_and_not_in_another_seats_view():
    save(
        record := annotated(
            random_record("strategie", options={"mode": "quick", "quiet_turns": 3}), AWKWARD_NOTE
        )
    )
    referee("replay", "match.json", "--html", "match.html", "--language", "fr")
    index = max(record.annotations)
    seat = record.history[index].seat
    due = f"évaluation −0,5 · profondeur {index + 1} · cases marquées a1 b2 · {HARMLESS_NOTE}"
    with browsing() as page:
        page.goto(f"{Path('match.html').resolve().as_uri()}#step={index + 1}")
        for viewer, shown in (0, [due]), (3 - seat, []), (seat, [due]):
            page.locator("#viewer").select_option(str(viewer))
            expect(page.locator("#annotation")).to_have_text(shown)
