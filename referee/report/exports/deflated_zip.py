"""A ZIP file whose entries were compressed in pieces, so that the work could be shared between cores."""

import shutil
import zipfile
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import IO, NamedTuple

_RAW_DEFLATE = -zlib.MAX_WBITS
_LAST_BLOCK = zlib.compress(b"", wbits=_RAW_DEFLATE)
_CRC_POLYNOMIAL = 0xEDB88320
_ONE = 1 << 31
"""A CRC is a polynomial over bits, whose highest bit is the constant term."""


class Checksum(NamedTuple):
    """What a ZIP file must know of some bytes before they were compressed."""

    crc: int = 0
    size: int = 0

    def followed_by(self, other: "Checksum") -> "Checksum":
        """This is zlib's `crc32_combine`, which Python does not offer."""
        return Checksum(_multiply(_shift_by(other.size), self.crc) ^ other.crc, self.size + other.size)


class Piece(NamedTuple):
    """Compressed bytes that another piece can follow."""

    data: bytes
    checksum: Checksum


def compress_piece(data: bytes | bytearray) -> Piece:
    compressor = zlib.compressobj(wbits=_RAW_DEFLATE)
    compressed = compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)
    return Piece(compressed, Checksum(zlib.crc32(data), len(data)))


def add_entry(archive: zipfile.ZipFile, name: str, pieces: Iterable[IO[bytes]], checksum: Checksum) -> None:
    """`zipfile` takes no compressed data, so the pieces are stored as they are, and then relabelled."""
    info = zipfile.ZipInfo(name)
    with archive.open(info, "w", force_zip64=True) as entry:
        for file in pieces:
            shutil.copyfileobj(file, entry)
        entry.write(_LAST_BLOCK)
    info.compress_type, info.CRC, info.file_size = zipfile.ZIP_DEFLATED, checksum.crc, checksum.size
    assert archive.fp is not None
    end = archive.fp.tell()
    archive.fp.seek(info.header_offset)
    archive.fp.write(info.FileHeader(zip64=True))
    archive.fp.seek(end)


@lru_cache(maxsize=4096)
def _shift_by(size: int) -> int:
    """What a CRC is multiplied by when that many bytes follow it: x to the power of their bits."""
    if size <= 1:
        return _ONE >> (8 * size)
    return _multiply(_shift_by(size // 2), _shift_by(size - size // 2))


def _multiply(first: int, second: int) -> int:
    product = 0
    for power in range(32):
        if first & (_ONE >> power):
            product ^= second
        second = (second >> 1) ^ (_CRC_POLYNOMIAL if second & 1 else 0)
    return product
