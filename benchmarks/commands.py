"""Whole commands, timed from start to exit as a user would time them."""

import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.running import ROOT

REFEREE = Path(sys.executable).with_name("referee")
CPP_KIT = (ROOT / "sample_bots/cpp").as_posix()


def seconds(*words, folder):
    began = time.perf_counter()
    done = subprocess.run([*map(str, words)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - began


def run_seconds(folder, jobs, **keys):
    """The time of `referee run` on a tournament file with these keys. The results go to `folder/out`."""
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in ({"seed": 1} | keys).items()]
    Path(folder, "cup.toml").write_text("".join(lines))
    return seconds(REFEREE, "run", "cup.toml", "--jobs", jobs, "--out", "out", folder=folder)


def played_matches(folder):
    return [json.loads(line) for line in Path(folder, "out/matches.jsonl").read_text().splitlines()]


def faultless_decisions(folder):
    matches = played_matches(folder)
    assert not any(match["faults"] for match in matches)
    return sum(match["decisions"] for match in matches)
