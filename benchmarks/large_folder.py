"""A results folder of 30,000 matches: its size, and the commands that read all of it. It needs Linux."""

import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import commands
from benchmarks.method import Row, interleaved

_MATCHES = 30_000
_READERS = {"verify": ["verify", "out"], "export": ["export", "out", "--to", "rows.jsonl"]}


def _seconds_on(cores, words, folder):
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    seconds = commands.seconds("taskset", "-c", chosen, commands.REFEREE, *words, folder=folder)
    Path(folder, "rows.jsonl").unlink(missing_ok=True)
    return seconds


def rows():
    with tempfile.TemporaryDirectory() as folder:
        commands.run_seconds(folder, 2, game="epervier", bots=[commands.CPP_KIT] * 2, deals=_MATCHES // 2)
        size = Path(folder, "out/arena.db").stat().st_size / commands.faultless_decisions(folder)
        yield Row("`arena.db`, for each decision", f"{size:.1f} bytes")
        for name, words in _READERS.items():
            two, one = interleaved(*(partial(_seconds_on, cores, words, folder) for cores in (2, 1)))
            what, gain = f"`{name}` of {_MATCHES:,} matches on two cores, beside one", one / two
            yield Row(what, f"{two:.1f} s", f"{one:.1f} s", f"{gain:.2f}×", "≥ 1.8×", gain >= 1.8)
