"""Reads a workbook's cells in a process of its own, since a tiny file can describe billions of cells."""

import io
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date, datetime
from typing import cast

from referee.inputs.errors import InputError

_MOST_MEMORY_BYTES = 512 << 20
_MOST_SECONDS = 60
_MOST_CELLS = 2_000_000
_MOST_REPLY_BYTES = 32 << 20
_TOO_LARGE = "is too large a workbook; copy the students to a new one, or save them as CSV"


def is_workbook(data: bytes) -> bool:
    """It goes by the content, because some systems call a text file `.xls`."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by the sheet's name."""
    import psutil

    deadline, command = time.monotonic() + _MOST_SECONDS, [sys.executable, "-P", "-m", __name__]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as answer:
        given.write(data)
        given.seek(0)
        with subprocess.Popen(command, stdin=given, stdout=answer, stderr=subprocess.DEVNULL) as reader:
            while reader.poll() is None:
                with suppress(psutil.Error):
                    # On Windows, a virtual environment's Python starts the real one as its child.
                    family = [own := psutil.Process(reader.pid), *own.children()]
                    used = sum(process.memory_info().rss for process in family)
                    if used > _MOST_MEMORY_BYTES or time.monotonic() > deadline:
                        for process in reversed(family):
                            process.kill()
                time.sleep(0.02)
        answer.seek(0)
        reply = answer.read(_MOST_REPLY_BYTES + 1)
    if reader.returncode or len(reply) > _MOST_REPLY_BYTES:
        raise InputError(f"is damaged, or {_TOO_LARGE}")
    if isinstance(sheets := json.loads(reply), str):
        raise InputError(sheets)
    return cast("dict[str, list[list[str]]]", sheets)


def _sheets_or_problem(data: bytes) -> dict[str, list[list[str]]] | str:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    sheets, cells = {}, 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                last_row, last_column = sheet.end or (0, 0)
                cells += (last_row + 1) * (last_column + 1)
                if cells > _MOST_CELLS:
                    return _TOO_LARGE
                sheets[about.name] = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    except PasswordError:
        return "has a password; save a copy without it"
    except CalamineError as error:
        return f"cannot be read as a workbook ({error}); save the list as CSV"
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a student's number has no ".0"
    if isinstance(cell, date) and not isinstance(cell, datetime):
        return cell.isoformat()
    return str(cell)


if __name__ == "__main__":
    json.dump(_sheets_or_problem(sys.stdin.buffer.read()), sys.stdout)
