"""Decisions as a Parquet file. This module needs the extra `parquet`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from referee.report.exports.decisions import DecisionRow

# Their shape depends on the game and can change from row to row, so they are stored as JSON text.
_JSON_COLUMNS = ("view", "events", "details", "options")
_TYPES = {
    **dict.fromkeys(("match", "game", "bot", "bot_hash", "move", "fault", "note", "outcome"), pa.string()),
    **dict.fromkeys((*_JSON_COLUMNS, "reasoning"), pa.string()),
    **dict.fromkeys(("deal", "step", "seat", "time_left_ms", "depth", "rank"), pa.int64()),
    **dict.fromkeys(("ms", "evaluation"), pa.float64()),
    **dict.fromkeys(("moves", "marks", "bots"), pa.list_(pa.string())),
    "forfeited": pa.bool_(),
}
_SCHEMA = pa.schema([(column, _TYPES[column]) for column in DecisionRow._fields])
_BATCH_ROWS = 256
# The writer keeps a few kilobytes for each row group until the end, so a group must not be small either.
_ROW_GROUP_BYTES = 16 << 20


def write_parquet(path: Path, rows: Iterable[DecisionRow]) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        group, size = [], 0
        for batch in _batches(rows):
            group.append(batch)
            size += batch.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _batches(rows: Iterable[DecisionRow]) -> Iterator[pa.RecordBatch]:
    unread = map(_cells, rows)
    while batch := list(islice(unread, _BATCH_ROWS)):
        yield pa.RecordBatch.from_pylist(batch, schema=_SCHEMA)


def _cells(row: DecisionRow) -> dict[str, object]:
    cells = row._asdict()
    return cells | {column: orjson.dumps(cells[column]).decode() for column in _JSON_COLUMNS}
