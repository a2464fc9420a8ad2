"""Sends a bot's files to a cluster's worker, having checked that they are the ones that were entered."""

import pickle
import tempfile
from pathlib import Path

from referee.build.cache import cache_folder, filling, is_intact, using_the_cache
from referee.build.content import content_hash, copy_files, list_files
from referee.build.sources import Source
from referee.inputs.errors import InputError
from referee.match.scheduled import BotId
from referee.runtime.program import FOLDER, Program
from referee.workers.pool import WorkerLostError


def files_hash(bot: BotId) -> str:
    """The part of a bot's hash that identifies its files, which all its variants share."""
    return bot.hash.partition("+")[0]


def pack_files(program: Program, source: Source) -> bytes:
    """The bot's files. If it has no build step, its built copy is used, which nobody edits."""
    assert program.built is not None
    assert source.folder is not None
    manifest = source.manifest
    folder, whole = (
        (source.folder, source.whole)
        if manifest.build or manifest.dependencies
        else (program.built / FOLDER, True)
    )
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        try:
            names = list_files(folder, whole)
            copy_files(folder, names, copy)
        except (InputError, FileNotFoundError):
            names = []
        if content_hash(copy, names) != files_hash(program.identity):
            raise WorkerLostError(f"the files of {program.identity.name} were changed after the run began")
        return pickle.dumps(
            [(name, (copy / name).stat().st_mode, (copy / name).read_bytes()) for name in names]
        )


def unpack_files(bot: BotId, packed: bytes) -> Path:
    """The folder, in this machine's cache, that holds those files."""
    folder = cache_folder() / "shipped" / files_hash(bot)
    if not is_intact(folder):
        with filling(folder) as draft, using_the_cache():
            for name, mode, data in pickle.loads(packed):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
                (draft / name).chmod(mode)
    return folder
