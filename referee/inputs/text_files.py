"""Reads text files, whatever their encoding and line ends."""

import codecs
import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from referee.inputs.errors import InputError

TYPED_FILE_BYTES = 1 << 20
_MOST_LINES = 50_000


def read_text(path: Path, most_bytes: int = TYPED_FILE_BYTES) -> str:
    """The file's text with plain line ends. The caller says which file a problem belongs to."""
    text = decode(read_bytes(path, most_bytes))
    if text.count("\n") > _MOST_LINES:
        raise InputError(f"has more than the limit of {_MOST_LINES:,} lines")
    return text


def read_bytes(path: Path, most_bytes: int = TYPED_FILE_BYTES) -> bytes:
    with _open(path) as file:
        data = file.read(most_bytes + 1)
    _check_size(len(data), most_bytes)
    return data


@contextmanager
def open_text(path: Path, most_bytes: int) -> Iterator[TextIO]:
    """A file that is too large to read at once. It is decoded in the same way as by `read_text`."""
    with _open(path) as opened:
        file = opened if path.is_file() else io.BytesIO(opened.read(most_bytes + 1))  # a pipe has no size
        _check_size(file.seek(0, os.SEEK_END), most_bytes)
        encoding = _encoding_of(file)
        file.seek(0)
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            yield text


@contextmanager
def _open(path: Path) -> Iterator[BinaryIO]:
    if "\0" in str(path):
        raise InputError("this is not a file name")
    try:
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError("no such file") from None
    except IsADirectoryError:
        raise InputError("this is a folder; name a file") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except UnicodeEncodeError:
        raise InputError("this is not a file name") from None


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        limit = f"{most_bytes >> 20} MB" if most_bytes >> 20 else f"{most_bytes >> 10} KB"
        raise InputError(f"is larger than the limit of {limit}")


def _encoding_of(file: BinaryIO) -> str:
    file.seek(0)
    if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    file.seek(0)
    try:
        for text in codecs.iterdecode(iter(lambda: file.read(1 << 20), b""), "utf-8"):
            if "\0" in text:
                raise InputError("is not a text file; save it as UTF-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")  # what Windows calls "ANSI" in western Europe
    if "\0" in text:
        raise InputError("is not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def tidy_name(name: str) -> str:
    """Normalise a name's spelling: macOS stores `é` as two code points, and a path may hold any bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).strip()
