"""Decisions as a Parquet file. This module needs the extra `parquet`."""

from collections.abc import Collection, Iterable
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from referee.match.record import Record
from referee.report.exports.decisions import DecisionRow, decision_rows
from referee.report.exports.parts import ExportFormat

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
# The writer keeps a few kilobytes for each row group until the end, so a group must not be small either.
_ROW_GROUP_BYTES = 16 << 20


class Parquet(ExportFormat[DecisionRow, pa.RecordBatch]):
    def rows(self, record: Record, seats: Collection[int]) -> Iterable[DecisionRow]:
        return decision_rows(record, seats)

    def encode(self, rows: Iterable[DecisionRow]) -> pa.RecordBatch:
        return pa.RecordBatch.from_pylist([*map(_cells, rows)], schema=_SCHEMA)

    def write(self, path: Path, parts: Iterable[pa.RecordBatch]) -> None:
        with path.open("wb") as file, pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
            group, size = [], 0
            for batch in parts:
                group.append(batch)
                size += batch.nbytes
                if size >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(group))
                    group, size = [], 0
            if group:
                writer.write_table(pa.Table.from_batches(group))


def _cells(row: DecisionRow) -> dict[str, object]:
    cells = row._asdict()
    return cells | {column: orjson.dumps(cells[column]).decode() for column in _JSON_COLUMNS}
