"""Bots that began as a release's `referee new`, under the present referee."""

import pytest

from tests.prepare import CACHE, KITS
from tests.support.commands import referee
from tests.support.machine import needs

pytestmark = pytest.mark.long


@pytest.mark.parametrize("kit", [pytest.param(kit, marks=needs(*tools)) for kit, tools in KITS.items()])
def test_an_old_kit_passes_the_check_which_plays_both_games(old, kit, monkeypatch):
    folder = old.release.kits / kit
    if not folder.exists():
        return  # this language came after the release
    monkeypatch.setenv("REFEREE_CACHE", str(CACHE))
    shown = referee("check", folder, "--move-ms", 20_000, "--start-ms", 60_000).stdout
    assert "Épervier" in shown
    assert "Stratégie" in shown
