"""`referee analyse --save-positions`: turns the worst moves into tests for `referee check --positions`."""

import json
from collections.abc import Iterable
from pathlib import Path

from referee.game.contract import Json
from referee.inputs.errors import InputError, located
from referee.inputs.json_files import JSON_FILE_BYTES
from referee.inputs.text_files import read_text
from referee.report.files import write_text


def add_positions(path: Path, positions: Iterable[Json]) -> int:
    """Add to the file the positions that it does not name yet, and return how many that was."""
    with located(f"{path}: "):
        text = read_text(path, JSON_FILE_BYTES) if path.exists() else ""
        if text.lstrip().startswith(("[", "{\n")):
            raise InputError("positions can be added only to a file that has one on each line")
    new = [position for position in positions if json.dumps(position["name"]) not in text]
    kept = text.rstrip("\n") + "\n" if text.strip() else ""
    write_text(path, kept + "".join(json.dumps(position) + "\n" for position in new))
    return len(new)
