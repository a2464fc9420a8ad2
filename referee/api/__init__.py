"""Tournaments, matches and comparisons from Python. The commands use these same calls.

The names below are the whole public interface of this package, and docs/reference/api.md has examples.
Each call returns when its work is done, also inside a running event loop, as in a notebook.
"""

from typing import TYPE_CHECKING

from referee.inputs.errors import InputError, MachineError
from referee.on_demand import offer_on_demand

__all__ = [
    "Comparison",
    "Fault",
    "InputError",
    "MachineError",
    "MatchRecord",
    "MatchSummary",
    "Move",
    "Standing",
    "TournamentResults",
    "compare_bots",
    "open_record",
    "open_results",
    "play_match",
    "run_tournament",
]

# A single match needs much less than a tournament, and starts sooner without the rest.
_ON_DEMAND = {
    "referee.api._comparisons": ("Comparison", "compare_bots"),
    "referee.api._matches": ("Fault", "MatchRecord", "MatchSummary", "Move", "open_record", "play_match"),
    "referee.api._results": ("Standing", "TournamentResults", "open_results"),
    "referee.api._tournaments": ("run_tournament",),
}

if TYPE_CHECKING:
    from referee.api._comparisons import Comparison, compare_bots
    from referee.api._matches import Fault, MatchRecord, MatchSummary, Move, open_record, play_match
    from referee.api._results import Standing, TournamentResults, open_results
    from referee.api._tournaments import run_tournament
else:
    offer_on_demand(__name__, {name: module for module, names in _ON_DEMAND.items() for name in names})
