"""`python -m benchmarks [PART...]` prints the table of docs/contributors/performance.md."""

import os
import sys

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from benchmarks import (
    clocks,
    cluster,
    commands,
    fair_cpu,
    instructions,
    luck,
    points_lost,
    rules,
    scale,
    season,
    sequential,
    transports,
)
from benchmarks.calibration import table as calibration

_STRATEGIE = {"label": "Stratégie", "game": "strategie", "options": {"mode": "quick"}}
PARTS = {
    "fastchess": commands.fastchess_rows,
    "start": commands.start_rows,
    "second-run": commands.second_run_rows,
    "class": commands.class_rows,
    "instructions": instructions.rows,
    "rules": rules.rows,
    "stdio": transports.stdio_rows,
    "stdio-strategie": lambda: transports.stdio_rows(deals=50, **_STRATEGIE),
    "grpc": transports.grpc_rows,
    "search-kept": fair_cpu.search_rows,
    "limits-cost": fair_cpu.cost_rows,
    "jobs": scale.jobs_rows,
    "length": scale.length_rows,
    "field": scale.field_rows,
    "season": season.rows,
    "season-five-seats": lambda: season.rows(seats=5, runs=3),
    "clocks": clocks.rows,
    "cluster": cluster.rows,
    "coverage": calibration.coverage_rows,
    "verdicts": calibration.error_rows,
    "errors": sequential.error_rows,
    "saving": sequential.saving_rows,
    "luck": luck.rows,
    "points-lost": points_lost.rows,
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"no such part: {', '.join(unknown)}; there are {', '.join(PARTS)}")
print("| What | Measured | Against | Ratio | Target | Met |\n|---|--:|--:|--:|--:|---|")
for part in sys.argv[1:] or PARTS:
    for row in PARTS[part]():
        print(row, flush=True)
