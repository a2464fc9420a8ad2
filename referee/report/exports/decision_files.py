"""The formats of `referee export` that are lines of text: JSON Lines and CSV."""

import csv
import io
import json
from collections.abc import Collection, Iterable

import orjson

from referee.inputs.text import Cell, csv_cell, printable
from referee.match.record import Record
from referee.report.exports.decisions import DecisionRow, decision_rows
from referee.report.exports.parts import TextFormat


class JsonLines(TextFormat[DecisionRow]):
    def rows(self, record: Record, seats: Collection[int]) -> Iterable[DecisionRow]:
        return decision_rows(record, seats)

    def encode(self, rows: Iterable[DecisionRow]) -> bytes:
        return b"".join([orjson.dumps(row._asdict(), option=orjson.OPT_APPEND_NEWLINE) for row in rows])


class Csv(TextFormat[DecisionRow]):
    def rows(self, record: Record, seats: Collection[int]) -> Iterable[DecisionRow]:
        return decision_rows(record, seats)

    def heading(self) -> bytes:
        return _csv_lines([DecisionRow._fields])

    def encode(self, rows: Iterable[DecisionRow]) -> bytes:
        return _csv_lines(map(_cell, row) for row in rows)


def _csv_lines(rows: Iterable[Iterable[Cell]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def _cell(value: object) -> Cell:
    """A list or an object becomes JSON text, which starts with a bracket and so is never a formula."""
    if value is None or isinstance(value, str | int | float):
        return csv_cell(value)
    text = orjson.dumps(value).decode()
    # The escapes of `printable` are not JSON, so the rare text that needs any gets JSON's own.
    return text if printable(text) == text else json.dumps(json.loads(text), separators=(",", ":"))
