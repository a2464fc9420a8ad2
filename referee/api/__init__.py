"""Tournaments, matches and comparisons from Python. The commands use these same calls.

The names below are the whole public interface of this package, and docs/api.md has examples. Each call
returns when its work is done, also inside a running event loop, as in a notebook.
"""

from referee.api._comparisons import Comparison, compare_bots
from referee.api._matches import Fault, MatchRecord, MatchSummary, Move, open_record, play_match
from referee.api._results import Standing, TournamentResults, open_results
from referee.api._tournaments import run_tournament
from referee.inputs.errors import InputError, MachineError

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
