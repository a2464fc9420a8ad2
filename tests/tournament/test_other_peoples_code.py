"""With no sandbox, bots that are likely to be someone else's do not run until the user says so."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from referee.runtime.sandbox import this_system
from referee.store.entrants import Entrants, Version
from referee.store.opening import open_store
from tests.support.commands import referee, refused
from tests.support.folders import quick_bot, results, stored, tournament

FOLDER_OF_ANN = "download/Ann Lee_12_assignsubmission_file"
SHORT = ("-o", "max_turns=1", "--move-ms", 20_000, "--start-ms", 60_000)


@pytest.fixture(autouse=True)
def no_bubblewrap(monkeypatch):
    """The workers are processes of their own, so the PATH hides it from them too."""
    monkeypatch.setenv("PATH", "")
    this_system.cache_clear()
    yield
    this_system.cache_clear()


def telltale(folder):
    """A bot that leaves a file behind as soon as any of it runs."""
    script = Path(quick_bot(folder), "bot.py")
    script.write_text(f"open({str(Path('ran').resolve())!r}, 'w').close()\n{script.read_text()}")
    return folder


def zipped(folder):
    return Path(shutil.make_archive(Path(folder).name, "zip", folder)).name


def zip_in_a_folder():
    Path("outer").mkdir()
    shutil.move(zipped(telltale("mine")), "outer")
    return "outer"


FOREIGN = {
    "a download": lambda: telltale(FOLDER_OF_ANN) and "download",
    "a zipped download": lambda: telltale(FOLDER_OF_ANN) and zipped("download"),
    "one student's folder": lambda: telltale(FOLDER_OF_ANN),
    "a zip": lambda: zipped(telltale("mine")),
    "a zip in a folder": zip_in_a_folder,
    "a pattern": lambda: telltale("bots/ann") and "bots/*",
}


def cup(bot, **keys):
    return tournament(bots=[bot, quick_bot("own")], deals=1, options={"max_turns": 1}, **keys)


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_run_is_refused_before_any_of_the_code_runs(kind):
    message = refused("run", cup(FOREIGN[kind]()))
    assert "apt install bubblewrap" in message
    assert "--sandbox off" in message
    assert not Path("ran").exists()
    assert not Path("results").exists()


@pytest.mark.parametrize(("platform", "way"), [("darwin", "virtual machine"), ("win32", "WSL 2")])
def test_the_message_says_how_to_get_a_sandbox_on_other_systems(platform, way, monkeypatch):
    file = cup(FOREIGN["a zip"]())
    monkeypatch.setattr("referee.runtime.sandbox_check.sys", type("System", (), {"platform": platform}))
    assert way in refused("run", file)


def test_every_other_command_refuses_a_zip_too():
    bot = FOREIGN["a zip"]()
    referee("match", "epervier", quick_bot("own"), "own", "--record", "match.json", *SHORT)
    for words in (
        ("match", "epervier", bot, "own"),
        ("compare", bot, "own"),
        ("check", bot),
        ("play", "epervier", bot, "--no-browser"),
        ("rerun", "match.json", "--bot", bot, "--seat", 1),
        ("serve", cup(bot), "--out", "arena", "--listen", "127.0.0.1:0"),
    ):
        assert "--sandbox off" in refused(*words), words
    assert not Path("ran").exists()
    referee("rerun", "match.json", "--bot", bot, "--seat", 1, "--sandbox", "off")
    assert Path("ran").exists()


def test_an_arena_that_has_lost_its_sandbox_does_not_run_the_uploads_that_it_has():
    referee("invite", "Ann", "--out", "arena")
    with open_store(Path("arena")) as store:
        entrants = Entrants(store)
        version = Version("mine", 1, "0", "mine.zip", datetime.now(UTC))
        entrants.add(entrants.named("Ann"), "mine", version)
    words = ("serve", cup("random"), "--out", "arena", "--listen", "127.0.0.1:0")
    assert "--allow-unsandboxed-uploads" in refused(*words)


def test_they_run_once_the_organiser_says_so():
    referee("run", cup(FOREIGN["a download"]()), "--sandbox", "off")
    assert Path("ran").exists()
    assert results()["unsandboxed_matches"] == 2


def test_an_authors_own_bot_just_runs_and_saying_so_later_plays_nothing_again():
    file = cup(telltale("mine"))
    assert "No sandbox" in referee("run", file).stderr
    referee("run", file, "--sandbox", "off")
    assert stored() == results()["matches"] == 2
