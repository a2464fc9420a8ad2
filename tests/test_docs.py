"""The examples in the docs are true."""

import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from referee.build.manifest import Manifest
from referee.cli import COMMANDS
from referee.game.registry import DEFAULT_GAMES, find_game
from referee.inputs.config_files import validate
from referee.tournament import settings
from tests.support.commands import COMMAND, ROOT, referee
from tests.support.folders import quick_bot
from tests.support.pages import code_blocks

PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("referee/games/*/pages/*.md")),
]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(page, language):
    return code_blocks(ROOT / "docs" / page, language)


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name}: {anchor}"


def test_every_command_and_key_is_documented():
    forms = [Manifest, *(form for name, form in vars(settings).items() if name.endswith("Settings"))]
    assert [
        key for form in forms for key in form.model_fields if not re.search(rf"[`\[\n]{key}\b", TEXT)
    ] == []
    assert [name for name in COMMANDS if f"referee {name}" not in TEXT] == []


def test_the_files_are_valid():
    for page in "organisers/tournaments.md", "reference/results.md", "organisers/ci.md":
        assert validate(
            settings.TournamentSettings, {"game": "epervier"} | tomllib.loads(blocks(page, "toml")[0])
        ).schedule_options()
    cup, manifest = map(tomllib.loads, blocks("authors/engines.md", "toml"))
    assert validate(settings.TournamentSettings, cup | {"game": "epervier"}).bots[1].option["Hash"] == "16"
    assert validate(Manifest, manifest).is_engine
    assert validate(Manifest, tomllib.loads(blocks("reference/bots.md", "toml")[0])).transport == "stdio"
    assert (
        find_game("strategie")
        .rules.configure(
            {"mode": "quick", "board": blocks("../referee/games/strategie/pages/rules.en.md", "")[0]}
        )
        .seats
        == 2
    )


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_position_is_answered(game):
    (line,) = blocks(f"../referee/games/{game}/pages/rules.en.md", "json")
    assert "after" in json.loads(
        subprocess.run([*COMMAND, "moves"], input=line.encode(), capture_output=True).stdout
    )


def test_the_whole_bot_passes_the_check():
    Path(quick_bot("whole"), "bot.py").write_text(blocks("reference/protocol.md", "python")[0])
    assert "ready to play" in referee("check", "whole", "--move-ms", 20_000).stdout
