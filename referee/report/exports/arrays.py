"""Decisions as a NumPy `.npz` file, encoded as a `PolicyBot` is given them."""

import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import dtype_to_descr, write_array_header_1_0
from numpy.typing import DTypeLike

from referee.build.manifest import NAME_LENGTH
from referee.inputs.errors import InputError
from referee.match.match import Match
from referee.match.record import Record
from referee.match.scheduled import ID_BYTES
from referee.pettingzoo.encoding import encoding_for_seat, rewards
from referee.report.exports.decisions import decision_rows
from referee.sdk import Turn

_TYPES: dict[str, DTypeLike] = {
    "observations": np.float32,
    "legal_masks": np.int8,
    "actions": np.int64,
    "results": np.float32,
    "matches": f"U{2 * ID_BYTES}",
    "steps": np.int64,
    "seats": np.int64,
    "bots": f"U{NAME_LENGTH}",
}
"""The arrays of the file, whose names are public."""

ArrayRow = dict[str, Any]
"""One decision's item of each array."""


def array_rows(record: Record, seats: Collection[int]) -> Iterator[ArrayRow]:
    """The moves that these seats chose. A fault has no action, and so no row."""
    match = Match(record.scheduled)
    encodings = {seat: encoding_for_seat(match, seat) for seat in seats}
    results = rewards(record.result, match.config.rules)
    for row in decision_rows(record, seats):
        if row.move is None:
            continue
        sent: dict[str, Any] = {"view": row.view, "events": row.events, "moves": row.moves}
        turn, encoding = Turn(**sent), encodings[row.seat]
        observation = encoding.observation(turn)
        yield {
            "observations": observation["observation"],
            "legal_masks": observation["action_mask"],
            "actions": next(number for number, move in encoding.numbered(turn).items() if move == row.move),
            "results": results[row.seat - 1],
            "matches": row.match,
            "steps": row.step,
            "seats": row.seat,
            "bots": row.bot,
        }


def write_arrays(path: Path, rows: Iterable[ArrayRow]) -> None:
    """An array's length comes first in the file, so each waits in a file of its own, and none in memory."""
    with ExitStack() as stack:
        files = {name: stack.enter_context(tempfile.TemporaryFile(dir=path.parent)) for name in _TYPES}
        writers = {
            name: stack.enter_context(gzip.open(files[name], "wb", compresslevel=1)) for name in _TYPES
        }
        shapes: dict[str, tuple[int, ...]] = {}
        length = 0
        for row in rows:
            length += 1
            for name, value in row.items():
                item = np.asarray(value, _TYPES[name])
                if shapes.setdefault(name, item.shape) != item.shape:
                    raise InputError("the matches' options give arrays of different shapes; export to .jsonl")
                writers[name].write(item.tobytes())
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, item_type in _TYPES.items():
                writers[name].close()
                files[name].seek(0)
                shape = (length, *shapes.get(name, ()))
                header = {
                    "descr": dtype_to_descr(np.dtype(item_type)),
                    "fortran_order": False,
                    "shape": shape,
                }
                with (
                    archive.open(f"{name}.npy", "w", force_zip64=True) as entry,
                    gzip.open(files[name]) as items,
                ):
                    write_array_header_1_0(entry, header)
                    shutil.copyfileobj(items, entry)
