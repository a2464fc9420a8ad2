"""Reads a workbook's cells in a process of its own, since a tiny file can describe billions of cells."""

import io
from datetime import date, datetime

from referee.inputs.errors import InputError
from referee.workers.helper_process import HelperLostError, call_within_limits

_MOST_MEMORY_MB = 512
_MOST_SECONDS = 60
_MOST_CELLS = 2_000_000
_MOST_CHARACTERS = 32 << 20
_TOO_LARGE = "is too large a workbook; copy the students to a new one, or save them as CSV"


def is_workbook(data: bytes) -> bool:
    """It goes by the content, because some systems call a text file `.xls`."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by the sheet's name."""
    try:
        return call_within_limits(_read_sheets, data, seconds=_MOST_SECONDS, memory_mb=_MOST_MEMORY_MB)
    except HelperLostError:
        raise InputError(f"is damaged, or {_TOO_LARGE}") from None


def _read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

    sheets, cells = {}, 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                last_row, last_column = sheet.end or (0, 0)
                cells += (last_row + 1) * (last_column + 1)
                if cells > _MOST_CELLS:
                    raise InputError(_TOO_LARGE)
                sheets[about.name] = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    except PasswordError:
        raise InputError("has a password; save a copy without it") from None
    except Exception as error:  # a damaged file can make the library fail in any way
        raise InputError(f"cannot be read as a workbook ({error}); save the list as CSV") from None
    if sum(len(cell) for rows in sheets.values() for row in rows for cell in row) > _MOST_CHARACTERS:
        raise InputError(_TOO_LARGE)
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a student's number has no ".0"
    if isinstance(cell, date) and not isinstance(cell, datetime):
        return cell.isoformat()
    return str(cell)
