"""The copies of zip files that are kept unpacked in the cache."""

from hashlib import file_digest, sha256
from pathlib import Path

from referee.build.archives import UNPACKING_VERSION, unzip
from referee.build.cache import cache_folder, filling, is_intact
from referee.build.content import MOST_BYTES, content_hash, copy_files, list_files
from referee.build.repairs import programs_without_bits, restore_executable_bits
from referee.inputs.errors import InputError
from referee.translations.message import Message, library_message


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def digest_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").digest()
    except OSError as error:
        raise InputError(Message("files.unreadable_because", error=library_message(error.strerror))) from None


def unpacked_folder(key: bytes) -> Path:
    """The folder of the cache for the files that the key stands for. It may not exist yet."""
    return cache_folder() / "unzipped" / sha256(UNPACKING_VERSION + key).hexdigest()[:32]


def unzipped(archive: Path, most_bytes: int = MOST_BYTES) -> Path:
    copy = unpacked_folder(digest_of(archive))
    if not is_intact(copy):
        with filling(copy) as draft:
            unzip(archive, draft, most_bytes)
    return copy


def with_executable_bits(folder: Path) -> Path:
    """The bot's folder, or a copy of it in the cache if its programs have lost their executable bits."""
    files = list_files(folder)
    if not programs_without_bits(folder, files):
        return folder
    copy = unpacked_folder(b"executable " + content_hash(folder, files).encode())
    if not is_intact(copy):
        with filling(copy) as draft:
            copy_files(folder, files, draft)
            restore_executable_bits(draft, files)
    return copy
