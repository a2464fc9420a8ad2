"""The calibration's rows in the table of benchmarks."""

import math

from benchmarks.calibration import coverage, errors
from benchmarks.method import Row

_INTERVAL_TRIALS, _VERDICT_TRIALS = 1000, 500


def coverage_rows():
    for name, scenario in coverage.SCENARIOS.items():
        share = coverage.coverage(scenario, _INTERVAL_TRIALS)
        yield Row(name, f"{share:.1%}", target="93% to 97%", met=0.93 <= share <= 0.97)


def error_rows():
    most = 0.05 + 2 * math.sqrt(0.05 * 0.95 / _VERDICT_TRIALS)
    for name, scenario in errors.SCENARIOS.items():
        for is_better, what in (False, "passes an equal bot"), (True, f"fails a lead of {scenario.elo1} Elo"):
            rate, pairs = errors.error_rate(scenario, is_better, _VERDICT_TRIALS)
            yield Row(f"{name}: {what}", f"{rate:.1%}", f"{pairs:.0f} pairs", target="5%", met=rate <= most)
