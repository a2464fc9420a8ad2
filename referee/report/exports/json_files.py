"""`results.json` and `dice.json`, and a record for standard output."""

import json
import re
from pathlib import Path

from referee.match.record import Record
from referee.match.record_file import write_record
from referee.report.files import write_text
from referee.store.tournament_state import TournamentState
from referee.tournament.results import Results
from referee.tournament.tabulate import DICE, dice_document

RESULTS = "results.json"


def write_dice(folder: Path, state: TournamentState) -> None:
    write_text(folder / DICE, json.dumps(dice_document(state), indent=1) + "\n")


def results_json(results: Results) -> str:
    return results.model_dump_json(indent=1) + "\n"


def write_results(folder: Path, results: Results) -> None:
    write_text(folder / RESULTS, results_json(results))


def ascii_record(record: Record) -> str:
    """The record with JSON's escapes for all but ASCII, so that no terminal's encoding can change it."""
    return re.sub(r"[^\n -~]+", lambda found: json.dumps(found[0])[1:-1], write_record(record))
