import sys

import pytest

from referee.match.limits import Limits
from tests.support.scripts import logged, script_bot
from tests.support.seats import needs_sandbox, play

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts in-memory files")

HOLDERS = """
import ctypes, mmap
SIZE, kept = 10 << 20, []
def fill(descriptor):
    os.write(descriptor, b"x" * SIZE)
    return descriptor
def memfd(): return fill(os.memfd_create("held"))
def shm(): os.close(fill(os.open(f"/dev/shm/{time.time_ns()}", os.O_CREAT | os.O_RDWR)))
def scratch(): os.close(fill(os.open(f"/tmp/{time.time_ns()}", os.O_CREAT | os.O_RDWR)))
def mapped():
    kept.append(mmap.mmap(memfd(), SIZE))
    kept[-1][::4096]
libc = ctypes.CDLL(None)
libc.shmat.restype = ctypes.c_void_p
def attached():
    address = libc.shmat(libc.shmget(0, SIZE, 0o600), None, 0)
    ctypes.memset(address, 1, SIZE)
    return address
def detached(): libc.shmdt(ctypes.c_void_p(attached()))
"""


def hold(way, megabytes, seconds, sandbox="auto"):
    script = f"{HOLDERS}\nfor _ in range({megabytes // 10}): {way}()\ntime.sleep({seconds})\nlog('held')"
    limits = Limits(sandbox, memory_mb=150, file_mb=500)
    (record,) = play(script_bot("holder", script), None, limits=limits)
    return record


@needs_sandbox
@pytest.mark.parametrize("way", ["memfd", "shm", "scratch", "detached"])
def test_memory_that_no_process_maps_is_counted(way):
    assert [fault.code for fault in hold(way, 200, 30).result.faults] == ["memory-limit"]


def test_a_memfd_is_counted_without_a_sandbox_too():
    assert [fault.code for fault in hold("memfd", 200, 30, "off").result.faults] == ["memory-limit"]


@needs_sandbox
@pytest.mark.parametrize("way", ["mapped", "attached"])
def test_memory_that_is_also_mapped_counts_once(way):
    record = hold(way, 100, 1)
    assert (record.result.faults, logged(record)) == ((), ["held"])
