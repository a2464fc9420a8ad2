import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import COMMAND

_FAULTY = ("shows-cards", "shows-who-has-bid", "shares-a-list", "uses-random", "repeats-a-move", "raises")
_ENTRY_POINTS = {
    "bids": "sample_games:Bids",
    **{name: f"sample_games:{name.replace('-', '_')}" for name in _FAULTY},
    "missing": "no_such_module:Game",
    "misnamed": "sample_games:Bids",
    "epervier": "no_such_module:Impostor",
}


@pytest.fixture
def with_plugins(tmp_path, monkeypatch):
    """Installs the sample games as pip would. Returns a function that runs the command in a new process."""
    site = tmp_path / "site"
    (info := site / "sample_games-1.dist-info").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("plugins") / "sample_games.py", site)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: sample-games\nVersion: 1\n")

    def run(*words, status=0, entry_points=_ENTRY_POINTS):
        lines = "".join(f"{name} = {target}\n" for name, target in entry_points.items())
        (info / "entry_points.txt").write_text(f"[referee.games]\n{lines}")
        done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=200)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    return run
