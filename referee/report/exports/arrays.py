"""Decisions as a NumPy `.npz` file, encoded as a `PolicyBot` is given them."""

import io
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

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
from referee.report.exports.deflated_zip import Checksum, Piece, add_entry, compress_piece
from referee.report.exports.parts import ExportFormat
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


class ArraysPart(NamedTuple):
    """Some rows of every array."""

    length: int
    shapes: dict[str, tuple[int, ...]]
    """The shape of one item of each array. A part with no rows has none."""
    pieces: dict[str, Piece]


class Arrays(ExportFormat[ArrayRow, ArraysPart]):
    def rows(self, record: Record, seats: Collection[int]) -> Iterable[ArrayRow]:
        return array_rows(record, seats)

    def encode(self, rows: Iterable[ArrayRow]) -> ArraysPart:
        length, data = 0, {name: bytearray() for name in _TYPES}
        shapes: dict[str, tuple[int, ...]] = {}
        for row in rows:
            length += 1
            for name, value in row.items():
                item = np.asarray(value, _TYPES[name])
                _note_shape(shapes, name, item.shape)
                data[name] += item.tobytes()
        return ArraysPart(length, shapes, {name: compress_piece(own) for name, own in data.items()})

    def write(self, path: Path, parts: Iterable[ArraysPart]) -> None:
        """An array's length comes first, so each waits in a file of its own, and none in memory."""
        with ExitStack() as stack:
            files = {name: stack.enter_context(tempfile.TemporaryFile(dir=path.parent)) for name in _TYPES}
            length, checksums = 0, dict.fromkeys(_TYPES, Checksum())
            shapes: dict[str, tuple[int, ...]] = {}
            for part in parts:
                length += part.length
                for name, shape in part.shapes.items():
                    _note_shape(shapes, name, shape)
                    files[name].write(part.pieces[name].data)
                    checksums[name] = checksums[name].followed_by(part.pieces[name].checksum)
            with zipfile.ZipFile(path, "w") as archive:
                for name, file in files.items():
                    header = _header(_TYPES[name], (length, *shapes.get(name, ())))
                    file.seek(0)
                    checksum = header.checksum.followed_by(checksums[name])
                    add_entry(archive, f"{name}.npy", [io.BytesIO(header.data), file], checksum)


def _note_shape(shapes: dict[str, tuple[int, ...]], name: str, shape: tuple[int, ...]) -> None:
    if shapes.setdefault(name, shape) != shape:
        raise InputError("the matches' options give arrays of different shapes; export to .jsonl")


def _header(item_type: DTypeLike, shape: tuple[int, ...]) -> Piece:
    fields = {"descr": dtype_to_descr(np.dtype(item_type)), "fortran_order": False, "shape": shape}
    write_array_header_1_0(header := io.BytesIO(), fields)
    return compress_piece(header.getvalue())
