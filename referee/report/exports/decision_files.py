"""The file formats of `referee export`. Each writer holds only a bounded number of rows at a time."""

import csv
import json
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

import orjson

from referee.inputs.errors import InputError
from referee.inputs.text import Cell, csv_cell, printable
from referee.report.exports.decisions import DecisionRow

Writer = Callable[[Path, Iterable[DecisionRow]], None]


def writer_for(path: Path) -> Writer | None:
    """The writer that the file's name asks for, if there is one."""
    match path.suffix.lower():
        case ".jsonl":
            return _write_json_lines
        case ".csv":
            return _write_csv
        case ".parquet":
            return _parquet_writer()
    return None


def _parquet_writer() -> Writer:
    try:
        import_module("pyarrow.parquet")
    except ImportError:
        raise InputError(
            "Parquet needs pyarrow; in the referee's folder, run: pip install '.[parquet]'. "
            "A .jsonl or .csv file needs nothing more"
        ) from None
    from referee.report.exports.parquet import write_parquet

    return write_parquet


def _write_json_lines(path: Path, rows: Iterable[DecisionRow]) -> None:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(row._asdict(), option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def _write_csv(path: Path, rows: Iterable[DecisionRow]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(DecisionRow._fields)
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> Cell:
    """A list or an object becomes JSON text, which starts with a bracket and so is never a formula."""
    if value is None or isinstance(value, str | int | float):
        return csv_cell(value)
    text = orjson.dumps(value).decode()
    # The escapes of `printable` are not JSON, so the rare text that needs any gets JSON's own.
    return text if printable(text) == text else json.dumps(json.loads(text), separators=(",", ":"))
