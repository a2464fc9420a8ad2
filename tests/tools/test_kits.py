from pathlib import Path

import pytest

from referee.tools.kits import KIT_LANGUAGES
from tests.prepare import CACHE, KITS, ROOT
from tests.support.commands import referee, refused
from tests.support.machine import needs
from tests.support.seats import play


@pytest.fixture(autouse=True)
def prepared_cache(monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(CACHE))


@pytest.mark.parametrize("kit", [pytest.param(kit, marks=needs(*KITS[kit])) for kit in KIT_LANGUAGES])
def test_a_kit_passes_every_step_of_the_check(kit):
    shown = referee("check", ROOT / "sample_bots" / kit, "--move-ms", 20_000, "--start-ms", 60_000).stdout
    assert shown.count("... ok") == 8


def test_new_gives_a_working_bot_and_overwrites_nothing():
    referee("new", "my bot", "--language", "Python")
    assert not play("my bot", None)[0].result.faults
    assert Path("my bot/proto/referee/v1/referee.proto").exists()
    assert "is not empty" in refused("new", "my bot")
    assert "use one of: python" in refused("new", "other", "--language", "cobol")


def test_a_bot_has_its_own_numpy_and_its_weights():
    (record,) = play(str(ROOT / "tests/bots/weighted"), None)
    assert not record.result.faults
    assert record.logs[0].text.startswith(str(CACHE.resolve() / "homes"))
    assert record.logs[0].text.split()[1] == "5.29.5"
