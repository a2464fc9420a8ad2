"""Whole commands, timed from start to exit as a user would time them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.method import Row, at_most, interleaved
from benchmarks.running import ROOT

_REFEREE = Path(sys.executable).with_name("referee")
_CPP_KIT = (ROOT / "sample_bots/cpp").as_posix()
_MATCHES = 4000
_CHESS_GAMES = 760  # about as many moves as those matches have decisions
_STUDENTS = 30


def _seconds(*words, folder=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    began = time.perf_counter()
    subprocess.run([*map(str, words)], cwd=folder, check=True, **quiet)
    return time.perf_counter() - began


def _write_tournament(folder, **keys):
    keys = {"game": "epervier", "bots": [_CPP_KIT, _CPP_KIT], "seed": 1} | keys
    Path(folder, "cup.toml").write_text("".join(f"{key} = {json.dumps(keys[key])}\n" for key in keys))


def _run_seconds(folder, jobs=2):
    return _seconds(_REFEREE, "run", "cup.toml", "--jobs", jobs, "--out", "out", folder=folder)


def _faultless_decisions(folder):
    results = json.loads(Path(folder, "out/results.json").read_text())
    assert not results["not_entered"]
    assert not any(row["faults"] for row in results["standings"])
    return sum(timing["decisions"] for timing in results["timings"].values())


def _referee_us(jobs, matches=_MATCHES):
    with tempfile.TemporaryDirectory() as folder:
        _write_tournament(folder, deals=matches // 2)
        return _run_seconds(folder, jobs) / _faultless_decisions(folder) * 1e6


def _fastchess_us(fastchess, engine, jobs):
    """`-use-affinity` keeps each game on one core, as the referee keeps each match."""
    engines = [word for name in "ab" for word in ("-engine", f"cmd={engine}", f"name={name}")]
    games = ["-each", "st=1", "-rounds", _CHESS_GAMES // 2, "-repeat", "-pgnout", "file=games.pgn"]
    with tempfile.TemporaryDirectory() as folder:
        seconds = _seconds(fastchess, *engines, *games, "-concurrency", jobs, "-use-affinity", folder=folder)
        moves = re.findall(r'\[PlyCount "(\d+)"\]', Path(folder, "games.pgn").read_text())
    assert len(moves) == _CHESS_GAMES
    return seconds / sum(map(int, moves)) * 1e6


def fastchess_rows():
    paths = [os.environ.get(name) for name in ("FASTCHESS", "RANDOM_MOVER")]
    if not all(paths):
        yield Row("`referee run` beside fastchess", "skipped: set FASTCHESS and RANDOM_MOVER to their paths")
        return
    fastchess, engine = (Path(path).resolve(strict=True) for path in paths)
    _referee_us(1, matches=2)  # this builds the kit
    for jobs, label in (1, "1 job"), (2, "2 jobs"):
        ours, theirs = interleaved(
            lambda jobs=jobs: _referee_us(jobs),
            lambda jobs=jobs: _fastchess_us(fastchess, engine, jobs),
            runs=3,
        )
        yield at_most(f"A decision in `referee run`, beside a move in fastchess, {label}", ours, theirs, 0.9)


def _beside_import(what, words, module, factor):
    ours, bare = interleaved(
        lambda: 1000 * _seconds(_REFEREE, *words),
        lambda: 1000 * _seconds(sys.executable, "-c", f"import {module}"),
        runs=21,
    )
    return at_most(f"`referee {what}`, beside importing {module}", ours, bare, factor, "ms")


def start_rows():
    yield _beside_import("--help", ["--help"], "click", 2)
    yield _beside_import("match epervier greedy random", ["match", "epervier", "greedy", "random"], "grpc", 5)


def second_run_rows():
    with tempfile.TemporaryDirectory() as folder:
        _write_tournament(folder, deals=200)
        _run_seconds(folder)
        (seconds,) = interleaved(lambda: _run_seconds(folder))
    yield Row("A second `referee run` of 400 matches, with nothing to play", f"{seconds:.2f} s")


def class_rows():
    """Every bot has files of its own, and so a built copy of its own."""
    with tempfile.TemporaryDirectory() as folder:
        for number in range(_STUDENTS):
            bot = shutil.copytree(ROOT / "sample_bots/python", Path(folder, f"class/student-{number}"))
            with (bot / "bot.py").open("a") as file:
                file.write(f"# {bot}\n")
        _write_tournament(folder, bots=["class/*"], deals=2)
        seconds = _run_seconds(folder)
        _faultless_decisions(folder)
    yield Row(f"`referee run` for a class of {_STUDENTS} Python bots, 2 deals", f"{seconds:.0f} s")
