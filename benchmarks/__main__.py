"""`python -m benchmarks [PART...]` prints the measured figures of docs/contributors."""

import os
import sys

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from benchmarks import clocks, fair_cpu, fastchess, kaggle, large_folder, luck, points_lost, sequential
from benchmarks.calibration import table as calibration

PERFORMANCE = {
    "instant-moves": fastchess.instant_move_rows,
    "fixed-nodes": fastchess.fixed_nodes_rows,
    "time-losses": fastchess.time_loss_rows,
    "kaggle": kaggle.rows,
    "large-folder": large_folder.rows,
    "clocks": clocks.rows,
    "search-kept": fair_cpu.search_rows,
}
STATISTICS = {
    "coverage": calibration.coverage_rows,
    "verdicts": calibration.error_rows,
    "errors": sequential.error_rows,
    "saving": sequential.saving_rows,
    "luck": luck.rows,
    "points-lost": points_lost.rows,
}
"""These do not depend on the machine, so they run only when they are named."""
PARTS = PERFORMANCE | STATISTICS

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"no such part: {', '.join(unknown)}; there are {', '.join(PARTS)}")
print("| What | Measured | Against | Ratio | Target | Met |\n|---|--:|--:|--:|--:|---|")
for part in sys.argv[1:] or PERFORMANCE:
    for row in PARTS[part]():
        print(row, flush=True)
