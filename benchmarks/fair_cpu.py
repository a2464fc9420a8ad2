"""What the default CPU limits save a bot that searches, and what they cost a quick one."""

from functools import partial
from statistics import mean

from benchmarks import running
from benchmarks.method import Row, at_most, interleaved

_UNLIMITED = {"cores": 0, "pause_outside_turn": False}
_SEARCH_DEALS = 3
_COST_RUNS = 15
_THINK_S = 0.02
# Each has its number of deals.
_QUICK_BOTS = {"C++ kit": ("sample_bots/cpp", 80), "Python kit": ("sample_bots/python", 12)}


def search_rows():
    for jobs in 1, 2:
        kept, unlimited = interleaved(*(partial(_search_kept, jobs, it) for it in ({}, _UNLIMITED)), runs=3)
        what = f"Search kept beside a bot that spins, {jobs} job{'s' * (jobs > 1)}"
        yield Row(what, f"{kept:.0%}", f"{unlimited:.0%}", target="≥ 90%", met=kept >= 0.9)


def cost_rows():
    for label, (bot, deals) in _QUICK_BOTS.items():
        # The machine's speed drifts by more than the cost, so each run is set against its neighbour.
        runs = [
            (_decision_us(bot, deals, {}), _decision_us(bot, deals, _UNLIMITED)) for _ in range(_COST_RUNS)
        ]
        limited, unlimited = sorted(runs, key=lambda run: run[0] / run[1])[_COST_RUNS // 2]
        yield at_most(f"A decision under the default limits, {label}", limited, unlimited, 1.05)


def _decision_us(bot, deals, limits):
    return running.play([bot, bot], deals, limits=limits, site={"replays": 0, "analysis_s": 0}).decision_us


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
