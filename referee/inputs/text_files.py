"""Reads text files, whatever their encoding and line ends."""

import codecs
import unicodedata
from pathlib import Path

from referee.inputs.errors import InputError

TYPED_FILE_BYTES = 1 << 20


def read_text(path: Path, most_bytes: int = TYPED_FILE_BYTES) -> str:
    """The file's text with plain line ends. The caller says which file a problem belongs to."""
    return decode(read_bytes(path, most_bytes))


def read_bytes(path: Path, most_bytes: int = TYPED_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError("no such file") from None
    except IsADirectoryError:
        raise InputError("this is a folder; name a file") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except ValueError:
        raise InputError("this is not a file name") from None
    if len(data) > most_bytes:
        raise InputError(f"is larger than the limit of {most_bytes >> 20} MB")
    return data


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
