"""Measures the memory that a bot holds in Linux's in-memory files, which no process's size need include."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from referee.runtime.processes.sysv_segments import SysVSegments

_SANDBOX_FOLDERS = ("/tmp", "/dev/shm")
# /dev/zero is the name that the kernel gives to shared memory with no file.
_IN_MEMORY = ("/memfd:", "/dev/shm/", "/dev/zero (deleted)")
_EMPTY_FILE_BYTES = 1024  # roughly what the kernel needs for any file
_BLOCK_BYTES = 512
_MAPPING = re.compile(r"^([0-9a-f]+)-([0-9a-f]+) \S+ \S+ (\w+):(\w+) (\d+) *(.*)$", re.MULTILINE)
_MAPPING_SIZES = re.compile(
    r"^[0-9a-f]+-[0-9a-f]+ \S+ \S+ (\w+):(\w+) (\d+) *(.*)\n(?:.*\n)*?Pss: +(\d+)"
    r"(?:.*\n)*?Anonymous: +(\d+)",
    re.MULTILINE,
)


@dataclass
class FilesInMemory:
    """The bytes in a bot's in-memory files at one moment."""

    folders: dict[int, int] = field(default_factory=dict)
    """The sandbox's own file systems, by device."""
    files: dict[tuple[int, int], int] = field(default_factory=dict)
    """The files that lie elsewhere, by device and inode."""
    segments: dict[int, int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(self.folders.values()) + sum(self.files.values()) + sum(self.segments.values())

    def mapped_size(self, pid: int) -> int:
        """How much of a process's proportional size lies in these files, and so must not count twice."""
        size_kb = 0
        for major, minor, inode, name, share_kb, copied_kb in _MAPPING_SIZES.findall(_read(pid, "smaps")):
            device = os.makedev(int(major, 16), int(minor, 16))
            is_segment = name.startswith("/SYSV") and int(inode) in self.segments
            if is_segment or device in self.folders or (device, int(inode)) in self.files:
                size_kb += max(int(share_kb) - int(copied_kb), 0)
        return size_kb << 10


class MemoryFileMeter:
    """Finds one bot's in-memory files: memfds, /dev/shm, its scratch folder and System V segments."""

    def __init__(self) -> None:
        self._segments = SysVSegments()

    def measure(self, pids: Collection[int]) -> FilesInMemory:
        found = FilesInMemory(segments=self._segments.sizes(pids))
        for pid in pids:
            found.folders.update(_own_folders(pid))
        for pid in pids:
            for path in (*_open_files(pid), *_mapped_files(pid)):
                with suppress(OSError):
                    status = path.stat()
                    if status.st_dev not in found.folders:
                        found.files[status.st_dev, status.st_ino] = status.st_blocks * _BLOCK_BYTES
        return found

    def close(self) -> None:
        self._segments.close()


def size_on_this_machine() -> int:
    """The bytes in all of the machine's in-memory files. It is quick to read, and no bot can hold more."""
    with suppress(OSError):
        if line := re.search(rb"^Shmem: +(\d+)", Path("/proc/meminfo").read_bytes(), re.MULTILINE):
            return int(line[1]) << 10
    return 0


def _own_folders(pid: int) -> Iterator[tuple[int, int]]:
    """The device and the used bytes of each file system that a process's sandbox has for itself."""
    for folder in _SANDBOX_FOLDERS:
        with suppress(OSError):
            inside = Path(f"/proc/{pid}/root{folder}")
            device = inside.stat().st_dev
            if not Path(folder).exists() or device != Path(folder).stat().st_dev:
                usage = os.statvfs(inside)
                data = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
                yield device, data + (usage.f_files - usage.f_ffree) * _EMPTY_FILE_BYTES


def _open_files(pid: int) -> Iterator[Path]:
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if str(descriptor.readlink()).startswith(_IN_MEMORY):
                    yield descriptor


def _mapped_files(pid: int) -> Iterator[Path]:
    """Only root may follow these links. For other users, such a file counts as far as it is resident."""
    for start, end, _, _, _, name in _MAPPING.findall(_read(pid, "maps")):
        if name.startswith(_IN_MEMORY):
            yield Path(f"/proc/{pid}/map_files/{int(start, 16):x}-{int(end, 16):x}")


def _read(pid: int, name: str) -> str:
    with suppress(OSError):
        return os.fsdecode(Path(f"/proc/{pid}/{name}").read_bytes())
    return ""
