"""`referee new --new-game`, and a game that is found outside site-packages."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.commands import COMMAND, referee, refused
from tests.support.folders import sdk_bot
from tests.support.machine import needs

WIDE = ("--move-ms", "20000", "--start-ms", "60000")


def install(project, site):
    """Leaves in `site` what `pip install --target` would, with no need for a build tool."""
    settings = tomllib.loads(Path(project, "pyproject.toml").read_text(encoding="utf-8"))
    [(name, target)] = settings["project"]["entry-points"]["referee.games"].items()
    [package] = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    shutil.copytree(Path(project, package), Path(site, package))
    (info := Path(site, f"{package}-0.1.0.dist-info")).mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[referee.games]\n{name} = {target}\n")
    (info / "RECORD").write_text(f"{package}/__init__.py,,\n")


def run(*command, cwd=None, **variables):
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("folder", "name", "package"),
    [
        ("Jeu de l'Oie é", "jeu-de-l-oie-e", "jeu_de_l_oie_e"),
        ("2048", "2048", "game_2048"),
        ("json", "json", "game_json"),
    ],
)
def test_the_folder_names_the_game_and_a_package_that_can_be_imported(folder, name, package):
    assert f"referee play {name}" in referee("new", folder, "--new-game").stdout
    project = tomllib.loads(Path(folder, "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["entry-points"] == {"referee.games": {name: f"{package}:GAME"}}
    listed = re.findall(r"^\| `([^`]+)`", Path(folder, "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert [Path(folder, file).exists() for file in listed] == [True] * 6


def test_a_name_that_cannot_be_used_writes_nothing():
    assert "installed already" in refused("new", "Connect Four", "--new-game")
    assert "give a name with --game" in refused("new", "囲碁", "--new-game")
    assert "written in Python" in refused("new", "mine", "--new-game", "--language", "rust")
    assert list(Path().iterdir()) == []
    assert "referee play igo" in referee("new", "囲碁", "--new-game", "--game", "igo").stdout


@pytest.mark.long
def test_a_new_game_passes_its_own_tests():
    referee("new", "noughts", "--new-game")
    install("noughts", "site")
    said = run(sys.executable, "-m", "pytest", "-q", cwd="noughts", PYTHONPATH=str(Path("site").resolve()))
    assert "5 passed" in said


@pytest.mark.long
@pytest.mark.parametrize("sandbox", ["off", pytest.param("required", marks=needs("bwrap"))])
def test_its_bots_start_from_a_relative_path_and_see_nothing_that_lies_beside_it(sandbox):
    referee("new", "project", "--new-game", "--game", "noughts")
    install("project", ".")
    Path("answers.py").write_text("")
    Path("marks_library.py").write_text("")
    with Path("noughts/rules.py").open("a") as rules:
        rules.write("import marks_library\n")
    sees_all = sandbox == "off"
    bot = sdk_bot(
        "mine",
        "import os, noughts\n"
        f"assert os.path.exists({str(Path('answers.py').resolve())!r}) == {sees_all}\n"
        "return turn.moves[0]",
        games=["noughts"],
    )
    words = ("match", "noughts", "search,args=--effort 9", bot, "--sandbox", sandbox, "--json", *WIDE)
    assert json.loads(run(*COMMAND, *words, PYTHONPATH="."))["faults"] == []


@pytest.mark.long
def test_a_tournament_finds_a_game_that_a_program_put_on_its_path_and_shows_its_tallies():
    referee("new", "project", "--new-game", "--game", "noughts")
    install("project", "site")
    with Path("site/noughts/rules.py").open("a") as rules:
        rules.write(
            "from referee.game import Title\n"
            "GameRules.titles = (Title('golden_boot', (('own_goals', -1),)),)\n"
            "GameRules.tallies = lambda self, details: {'own_goals': [700, 77]}\n"
        )
    Path("cup.toml").write_text(
        'game = "noughts"\ndeals = 1\nbots = ["search,args=--effort 9", "random"]\n'
        "[clock]\nmove_ms = 20000\nstart_ms = 60000\n"
    )
    program = "import sys; sys.path.append('site'); from referee.cli import main; main()"
    said = run(sys.executable, "-c", program, "run", "cup.toml")
    page = Path("results/cup/site/index.html").read_text(encoding="utf-8")
    for shown in said, page:
        assert all(words in shown for words in ("Own goals", "777", "Golden boot"))
    assert "strength" not in said
    standings = json.loads(Path("results/cup/results.json").read_text(encoding="utf-8"))["standings"]
    assert [(row["matches"], row["faults"]) for row in standings] == [(2, 0), (2, 0)]
