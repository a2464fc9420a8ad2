"""What the default CPU limits save a bot that searches."""

from functools import partial
from statistics import mean

from benchmarks import running
from benchmarks.method import Row, interleaved

_UNLIMITED = {"cores": 0, "pause_outside_turn": False}
_SEARCH_DEALS = 3
_THINK_S = 0.02


def search_rows():
    for jobs in 1, 2:
        kept, unlimited = interleaved(*(partial(_search_kept, jobs, it) for it in ({}, _UNLIMITED)))
        what = f"Search kept beside a bot that spins, {jobs} job{'s' * (jobs > 1)}"
        yield Row(what, f"{kept:.0%}", f"{unlimited:.0%}", target="≥ 90%", met=kept >= 0.9)


def _search_kept(jobs, limits):
    """The hog spins in the second half of each second, so both figures have the same outside load."""
    run = running.play(
        ["benchmarks/bots/counter", "benchmarks/bots/hog"],
        _SEARCH_DEALS,
        jobs,
        records=2 * _SEARCH_DEALS,
        limits=limits,
        options={"max_turns": 10},
        site={"replays": 0, "analysis_s": 0},
    )
    lines = [line for record in run.records for entry in record.logs for line in entry.text.splitlines()]
    searches = [(float(began) % 1, int(count)) for began, count in map(str.split, lines)]
    quiet = mean(count for phase, count in searches if phase < 0.5 - _THINK_S)
    busy = mean(count for phase, count in searches if 0.5 <= phase < 1 - _THINK_S)
    return busy / quiet
