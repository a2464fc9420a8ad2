"""Results folders that are read-only, on a network, or whose store was lost."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.support.commands import COMMAND, ROOT, referee, refused
from tests.support.folders import quick_bot, tournament
from tests.support.seats import needs_sandbox


def cup():
    return tournament(bots=[quick_bot("a"), quick_bot("b")], deals=1, seed=None, options={"max_turns": 1})


@pytest.mark.parametrize(
    "lose", [lambda path: path.write_bytes(b""), Path.unlink], ids=["emptied", "deleted"]
)
def test_a_lost_store_never_replaces_a_published_seed(lose):
    referee("run", cup())
    published = Path("results/cup/dice.json").read_text()
    lose(Path("results/cup/arena.db"))
    assert "arena.db is empty or was lost" in refused("run", "cup.toml")
    assert "arena.db is empty or was lost" in refused("serve", "cup.toml", "--out", "results/cup")
    assert Path("results/cup/dice.json").read_text() == published
    referee("run", "cup.toml", "--fresh-deals")


@needs_sandbox
@pytest.mark.parametrize("with_log", [False, True])
def test_a_read_only_folder_verifies(with_log):
    shutil.copytree(ROOT / "tests/stored/version-1/epervier", "cup")
    if with_log:  # as a killed run leaves it: the matches are in the write-ahead log, and not yet in the file
        with closing(sqlite3.connect("cup/arena.db", isolation_level=None)) as db:
            db.executescript("ALTER TABLE matches RENAME TO away; PRAGMA wal_checkpoint(TRUNCATE)")
            db.execute("ALTER TABLE away RENAME TO matches")
            shutil.copytree("cup", "copy", ignore=shutil.ignore_patterns("*-shm"))
        shutil.rmtree("cup")
        Path("copy").rename("cup")
    folder = str(Path("cup").resolve())
    command = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder, *COMMAND, "verify", folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "verified 3 matches" in done.stdout, done.stderr


def test_a_folder_on_a_network_gets_no_write_ahead_log(monkeypatch):
    def journal_mode():
        with closing(sqlite3.connect("results/cup/arena.db")) as db:
            return db.execute("PRAGMA journal_mode").fetchone()[0]

    referee("run", cup())
    assert journal_mode() == "wal"
    mounts = [
        *psutil.disk_partitions(all=True),
        SimpleNamespace(mountpoint=str(Path.cwd()), fstype="nfs4", opts="rw"),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    referee("run", "cup.toml", "--fresh-deals")
    referee("verify", "results/cup")
    assert journal_mode() == "delete"
