"""Writes a results folder's outputs only if they would differ from those that it has.

A stamp in the folder is a hash of all that the outputs were made from, and of the files as they were left.
So they are written again after any change to the store, the analyses, the referee, the game or any of them.
"""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import referee
from referee.game.registry import game_package_paths
from referee.report.exports.json_files import write_dice
from referee.report.files import SCHEMAS, SITE, write_text
from referee.store.database import DATABASE
from referee.store.digest import digest_without_run_history
from referee.store.store import Store
from referee.tournament.publication import Publication
from referee.tournament.tabulate import DICE

STAMP = ".outputs-stamp"


def refresh_outputs(store: Store, publication: Publication) -> None:
    code = _sizes_and_times([Path(referee.__file__).parent, *game_package_paths()])
    shown = (publication.results, publication.gate_report, publication.rating_history)
    inputs = digest_without_run_history(store) + ascii((code, shown)).encode()
    stamp_file = store.folder / STAMP
    with suppress(OSError, ValueError):
        if stamp_file.read_text() == _stamp(store.folder, inputs):
            write_dice(store.folder, publication.state)  # a run writes it at its start, with the seed hidden
            return
    from referee.report.outputs import write_outputs  # the writers are slow to import

    stamp_file.unlink(missing_ok=True)
    if write_outputs(store, publication):
        write_text(stamp_file, _stamp(store.folder, inputs))


def _stamp(folder: Path, inputs: bytes) -> str:
    files = [path for path in folder.iterdir() if path.is_file()]
    kept = [path for path in files if not path.name.startswith((".", DATABASE, DICE))]
    outputs = _sizes_and_times([*kept, folder / SITE, folder / SCHEMAS])
    return blake2b(inputs + ascii(outputs).encode(), digest_size=16).hexdigest()


def _sizes_and_times(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """For each of the files, and each file in the folders. Byte code is left out.

    A name starts at the given file or folder, so that it stays the same if the results folder is moved.
    """
    found, ahead = [], [(str(path), path.name) for path in paths]
    while ahead:
        path, name = ahead.pop()
        with suppress(OSError):
            status = os.stat(path)  # noqa: PTH116 (a `Path` for each file would take three times as long)
            if not stat.S_ISDIR(status.st_mode):
                found.append((name, status.st_size, status.st_mtime_ns))
            else:
                entries = [entry for entry in os.scandir(path) if entry.name != "__pycache__"]
                ahead += [(entry.path, f"{name}/{entry.name}") for entry in entries]
    return sorted(found)
