"""Copies a bot into the cache and builds it there, once for each content."""

import os
import shutil
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import user_cache_path

from referee.inputs.errors import InputError
from referee.match.fixture import Identity
from referee.players.content import content_hash, copy_files, list_files
from referee.players.host import Host
from referee.players.process import Process
from referee.players.program import Program, built_in, expand
from referee.players.sources import BuiltIn, Source

_BUILD_S = 300


def cache_folder() -> Path:
    return Path(os.environ.get("REFEREE_CACHE") or user_cache_path("epervier-arena")).resolve()


async def build(source: Source, host: Host) -> Program:
    if isinstance(source, BuiltIn):
        return built_in(source.bot, source.name)
    files = list_files(source.path)
    digest = content_hash(source.path, files)
    built = cache_folder() / "builds" / digest
    built.parent.mkdir(parents=True, exist_ok=True)
    async with AsyncFileLock(built.with_suffix(".lock")):
        if not built.exists():
            work = built.with_suffix(".work")
            shutil.rmtree(work, ignore_errors=True)
            copy_files(source.path, files, work)
            if command := source.manifest.build:
                await _run(expand(command), work, host, source.path)
            work.rename(built)
    return Program(Identity(source.name, digest), tuple(source.manifest.run), built)


async def _run(command: list[str], work: Path, host: Host, origin: Path) -> None:
    process = Process(host.new_mark())
    try:
        await process.start(command, work, os.environ)
    except OSError as error:
        raise InputError(f"{origin}: build: cannot run {command[0]}: {error.strerror}") from None
    try:
        finished = await process.wait(_BUILD_S)
    finally:
        await process.stop(0)
    if not finished or process.status:
        cause = process.describe_exit() if finished else f"took more than {_BUILD_S} s"
        raise InputError(f"{origin}: the build {cause}\n{process.tail}")
