"""Serves a site whose files are replaced while visitors read them."""

import asyncio
from collections.abc import Iterator
from mimetypes import MimeTypes
from pathlib import Path
from typing import BinaryIO

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_CHUNK_BYTES = 256 * 1024

# A new table has only Python's own types. The shared one also has the system's, and Windows' registry often
# calls a script text/plain, which the browser then refuses to run.
_MEDIA_TYPES = MimeTypes()
_MEDIA_TYPES.add_type("text/javascript", ".js")


class SiteFiles(StaticFiles):
    """A static file server that opens each file once and streams it.

    Starlette's own sends a file's length before opening it, and the file may have been replaced in between.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder, html=True)

    async def get_response(self, path: str, scope: Scope) -> Response:
        found = await super().get_response(path, scope)
        if not isinstance(found, FileResponse):
            return found
        try:
            file = await asyncio.to_thread(lambda: Path(found.path).open("rb"))  # noqa: SIM115
        except FileNotFoundError:
            raise HTTPException(404) from None
        # An ETag that is older than the file only makes the browser fetch it once more.
        headers = {"etag": found.headers["etag"]}
        media_type = _MEDIA_TYPES.guess_type(Path(found.path).name)[0] or "text/plain"
        return StreamingResponse(_chunks(file), found.status_code, headers, media_type)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
