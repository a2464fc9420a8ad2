"""Decides whose fault a failure is. If the machine may have caused it, no bot pays for it.

Each check raises `MachineError` when the machine is to blame, and otherwise does nothing.
"""

import asyncio
import errno
import os
import re
import shutil
import sys
from pathlib import Path

from referee.build.dependencies import ECOSYSTEMS
from referee.build.engine_files import installed_program
from referee.build.manifest import Manifest
from referee.inputs.errors import MachineError
from referee.match.faults import FaultCode, Violation
from referee.runtime.program import Program, expand

_SPARE_DESCRIPTORS = 24
"""Starting a process takes about ten, and the gRPC server as many again."""

_FULL_BYTES = 1 << 20
_NEARLY_FULL_BYTES = 256 << 20
"""A compiler deletes its unfinished output when it runs out of room, so the disk is then no longer full."""

_NO_ROOM = re.compile("No space left|quota exceeded|ENOSPC|not enough space", re.IGNORECASE)
_MACHINE_ERRORS = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ENOSPC, errno.EIO)


def check_descriptors() -> None:
    """The referee must be able to open more files and pipes, or a bot might only seem not to answer."""
    opened: list[int] = []
    try:
        for _ in range(_SPARE_DESCRIPTORS):
            opened.append(os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        raise MachineError(
            f"the referee has run out of file descriptors ({error.strerror}); raise the limit with ulimit -n"
        ) from None
    finally:
        for descriptor in opened:
            os.close(descriptor)


def check_start_error(error: OSError) -> None:
    """For a process that the system would not start."""
    if error.errno in _MACHINE_ERRORS:
        raise MachineError(f"cannot start a process: {error.strerror}") from None


def check_failed_build(work_folder: Path, output: str) -> None:
    check_descriptors()
    if not work_folder.is_dir():
        raise MachineError(f"{work_folder} was deleted during the build")
    _check_disk(work_folder, output)


def check_tools_of_accepted_bot(name: str, manifest: Manifest) -> None:
    """For a bot that has passed its check, when the programs that it names were all installed."""
    fetch = ECOSYSTEMS[manifest.dependencies].fetch if manifest.dependencies else ()
    for command in filter(None, (fetch, manifest.build, manifest.run)):
        program = expand(command)[0]
        if Path(program).name == program and not installed_program(program):
            raise MachineError(f"{name} needs {program}, which is no longer installed")


def check_cache_allows_programs(folder: Path) -> None:
    """For a bot whose own program cannot be run."""
    if sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise MachineError(
            f"the cache is on a disk that does not allow running programs ({folder}); "
            "set REFEREE_CACHE to another folder"
        )


async def check_violation(violation: Violation, program: Program, build_stamp: object, scratch: Path) -> None:
    """For anything that a bot's process did wrong. `build_stamp` was taken when the process started."""
    check_descriptors()
    if program.build_stamp() != build_stamp or not await asyncio.to_thread(program.is_intact):
        raise MachineError(f"the built copy of {program.identity.name} in the cache was deleted or damaged")
    if violation.code == FaultCode.PROGRAM_NOT_INSTALLED:
        # A bot whose interpreter is missing is refused before any match, so this machine is the odd one.
        raise MachineError(f"{program.identity.name} cannot start on this machine: {violation.detail}")
    if not scratch.is_dir():
        raise MachineError(f"the referee's temporary folder {scratch} was deleted")
    if _NO_ROOM.search(violation.stderr):
        _check_disk(scratch, violation.stderr)


def _check_disk(folder: Path, output: str) -> None:
    free = shutil.disk_usage(folder).free
    if free < _FULL_BYTES or (free < _NEARLY_FULL_BYTES and _NO_ROOM.search(output)):
        raise MachineError(f"the disk that holds {folder} is full")
