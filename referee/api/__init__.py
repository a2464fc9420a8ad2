"""The referee's work as Python calls. Every command reaches its work through this package.

The names below are the whole public interface of this package, and docs/reference/api.md has examples.
Each call returns when its work is done, also inside a running event loop, as in a notebook.
"""

from typing import TYPE_CHECKING

from referee.inputs.errors import InputError, MachineError
from referee.on_demand import offer_on_demand

__all__ = [
    "Analysis",
    "Annotation",
    "ChangedMove",
    "CheckResult",
    "CheckedStep",
    "Comparison",
    "CostlyMove",
    "Exported",
    "Fault",
    "InputError",
    "Log",
    "MachineError",
    "MatchRecord",
    "MatchSummary",
    "Move",
    "Rerun",
    "Standing",
    "TournamentResults",
    "Tuning",
    "analyse",
    "check",
    "compare_bots",
    "export",
    "open_record",
    "open_results",
    "play_match",
    "rerun",
    "run_tournament",
    "tune",
]

# A single match needs much less than a tournament, and starts sooner without the rest.
_ON_DEMAND = {
    "referee.api._analyses": ("Analysis", "CostlyMove", "analyse"),
    "referee.api._checks": ("CheckResult", "CheckedStep", "check"),
    "referee.api._comparisons": ("Comparison", "compare_bots"),
    "referee.api._exports": ("Exported", "export"),
    "referee.api._match_records": ("Annotation", "Fault", "Log", "MatchRecord", "MatchSummary", "Move"),
    "referee.api._matches": ("open_record", "play_match"),
    "referee.api._reruns": ("ChangedMove", "Rerun", "rerun"),
    "referee.api._results": ("Standing", "TournamentResults", "open_results"),
    "referee.api._tournaments": ("run_tournament",),
    "referee.api._tuning": ("Tuning", "tune"),
}

if TYPE_CHECKING:
    from referee.api._analyses import Analysis, CostlyMove, analyse
    from referee.api._checks import CheckedStep, CheckResult, check
    from referee.api._comparisons import Comparison, compare_bots
    from referee.api._exports import Exported, export
    from referee.api._match_records import Annotation, Fault, Log, MatchRecord, MatchSummary, Move
    from referee.api._matches import open_record, play_match
    from referee.api._reruns import ChangedMove, Rerun, rerun
    from referee.api._results import Standing, TournamentResults, open_results
    from referee.api._tournaments import run_tournament
    from referee.api._tuning import Tuning, tune
else:
    offer_on_demand(__name__, {name: module for module, names in _ON_DEMAND.items() for name in names})
