"""Whole `referee run` commands, outputs included: several jobs, long runs and a large field."""

import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.made_up_ladder import played
from benchmarks.method import Row, at_most, interleaved
from benchmarks.running import ROOT
from referee.game.registry import find_game
from referee.match.config import MatchConfig
from referee.match.scheduled import BotId, ScheduledMatch
from referee.store.stored_match import unpack_result
from referee.tournament.tally import Tally, by_deal

_KIT = (ROOT / "sample_bots/cpp").as_posix()


class Measured(NamedTuple):
    seconds: float
    decisions: int
    peak_mb: float
    """Of the largest referee process."""
    most_bots: int
    store_bytes: int
    site_bytes: int


def command(jobs, copies=1, watch=False, **keys):
    """`copies` runs at once, each with a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        keys = {"game": "epervier", "bots": [_KIT, _KIT], "seed": 1} | keys
        Path(folder, "cup.toml").write_text(
            "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        )
        words = [sys.executable, "-m", "referee", "run", "cup.toml", "--yes", "--jobs", str(jobs), "--out"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        began, peak, most_bots = time.perf_counter(), 0, 0
        runs = [psutil.Popen([*words, str(copy)], cwd=folder, **quiet) for copy in range(copies)]
        while watch and runs[0].poll() is None:
            with suppress(psutil.Error, OSError):
                referees = [runs[0], *runs[0].children()]
                most_bots = max(most_bots, sum(p.name() == "bot" for p in runs[0].children(recursive=True)))
                peak = max([peak, *map(_peak_mb, referees)])
            time.sleep(0.1)
        assert [run.wait() for run in runs] == [0] * copies
        seconds, out = time.perf_counter() - began, Path(folder, "0")
        timings = json.loads((out / "results.json").read_text())["timings"].values()
        site = sum(path.stat().st_size for path in (out / "site").rglob("*"))
        decisions = copies * sum(timing["decisions"] for timing in timings)
        return Measured(seconds, decisions, peak, most_bots, (out / "arena.db").stat().st_size, site)


def _peak_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def jobs_rows():
    def rate(**how):
        run = command(**how)
        return run.decisions / run.seconds

    together, apart = interleaved(
        lambda: rate(jobs=2, deals=2000), lambda: rate(jobs=1, copies=2, deals=1000), runs=3
    )
    speeds = f"{together:,.0f}", f"{apart:,.0f}"
    yield Row(
        "Decisions a second with 2 jobs, beside two runs of 1",
        *speeds,
        f"{together / apart:.0%}",
        "≥ 90%",
        together >= 0.9 * apart,
    )


def length_rows():
    short, long = (command(2, watch=True, deals=matches // 2) for matches in (10_000, 100_000))
    yield at_most(
        "Time a match at 100,000 matches, beside 10,000", long.seconds / 100, short.seconds / 10, 1.2, "ms"
    )
    yield at_most("Peak memory at 100,000 matches, beside 10,000", long.peak_mb, short.peak_mb, 1.2, "MB")
    size = long.store_bytes / long.decisions
    yield Row("`arena.db`, for each decision", f"{size:.1f} bytes", target="< 12", met=size < 12)
    yield Row(
        "The site of 10,000 matches",
        f"{short.site_bytes / 1e6:.1f} MB",
        target="< 100",
        met=short.site_bytes < 1e8,
    )


def field_rows():
    run = command(2, watch=True, bots=[_KIT] * 200, tables=600, deals=1)
    yield Row(
        "The largest referee process, with 200 bots",
        f"{run.peak_mb:.0f} MB",
        target="< 200",
        met=run.peak_mb < 200,
    )
    yield Row(
        "Live bot processes, with 200 bots and 2 jobs",
        str(run.most_bots),
        target="≤ 4",
        met=run.most_bots <= 4,
    )
    (seconds,) = interleaved(_rate_many, runs=3)
    yield Row(
        "Standings for 200 bots over 100,000 five-seat matches",
        f"{seconds:.1f} s",
        target="< 5",
        met=seconds < 5,
    )


def _rate_many():
    """Its matches are copies of twenty real ones, with other deals and bots."""
    config, lots = MatchConfig(find_game("epervier").rules.configure({}, 5)), random.Random(1)
    names = [f"bot {number}" for number in range(200)]
    bots = tuple(BotId(name, "1") for name in names[:5])
    real = [
        unpack_result(played(ScheduledMatch(config, 1, bytes([n] * 32), bots)), config) for n in range(20)
    ]
    results = [
        replace(lots.choice(real), deal=number // 50, bots=tuple(lots.sample(names, 5)), history_hash=number)
        for number in range(100_000)
    ]
    began, tally = time.perf_counter(), Tally(config.rules, names)
    for deal in by_deal(results):
        tally.add_deal(deal)
    tally.ratings()
    tally.strengths()
    return time.perf_counter() - began
