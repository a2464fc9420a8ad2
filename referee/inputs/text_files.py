"""Reads text files, whatever their encoding and line ends."""

import unicodedata
from pathlib import Path

from referee.inputs.errors import InputError
from referee.translations.message import Message, library_message

TYPED_FILE_BYTES = 1 << 20

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""What editors and spreadsheets write in western Europe."""


def read_text(path: Path, most_bytes: int = TYPED_FILE_BYTES) -> str:
    """The file's text with plain line ends. The caller says which file a problem belongs to."""
    return decode(read_bytes(path, most_bytes))


def read_bytes(path: Path, most_bytes: int = TYPED_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError(Message("files.missing")) from None
    except IsADirectoryError:
        raise InputError(Message("files.folder")) from None
    except OSError as error:
        raise InputError(Message("files.unreadable_because", error=library_message(error.strerror))) from None
    except ValueError:
        raise InputError(Message("files.not_a_name")) from None
    if len(data) > most_bytes:
        if most_mb := most_bytes >> 20:
            raise InputError(Message("files.larger_than_mb", most=most_mb))
        raise InputError(Message("files.larger_than_kb", most=most_bytes >> 10))
    return data


def decode(data: bytes) -> str:
    """The text that a file's bytes spell, with plain line ends."""
    from charset_normalizer import from_bytes  # many commands read no file, and need not load it

    # With no chunk to judge by its looks, the first encoding that fits wins. Looks would misread `LÊ;Ève`.
    found = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in str(found):
        raise InputError(Message("files.not_text"))
    return str(found).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def tidy_name(name: str) -> str:
    """Normalise a name's spelling: macOS stores `é` as two code points, and a path may hold any bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).strip()
