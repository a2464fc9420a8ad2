import errno
import struct

import pytest

from referee.runtime.sandbox.system_calls import compile_filter
from tests.support.scripts import logged, script_bot
from tests.support.seats import needs_sandbox, play

ALLOWED = "allowed"
AUDIT_IDS = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7, "i386": 0x40000003}


def verdict(program, processor, number, *arguments):
    """Run the filter as the kernel would. Returns `ALLOWED`, or the error that the call gives."""
    call = struct.pack("<IIQ6Q", number, AUDIT_IDS[processor], 0, *(*arguments, *[0] * 6)[:6])
    instructions, place, held = list(struct.iter_unpack("<HBBI", program)), 0, 0
    while True:
        code, if_true, if_false, value = instructions[place]
        place += 1
        if code == 0x06:
            return ALLOWED if value == 0x7FFF0000 else value & 0xFFFF
        if code == 0x20:
            (held,) = struct.unpack_from("<I", call, value)
        elif code == 0x54:
            held &= value
        else:
            place += if_true if {0x15: held == value, 0x35: held >= value}[code] else if_false


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
@pytest.mark.parametrize(
    ("x86_64", "aarch64", "arguments", "usually", "with_limits"),
    [
        pytest.param(0, 63, (), ALLOWED, ALLOWED, id="read"),
        pytest.param(101, 117, (), errno.EPERM, errno.EPERM, id="ptrace"),
        pytest.param(56, 220, (0x3D0F00,), ALLOWED, ALLOWED, id="a thread"),
        pytest.param(56, 220, (0x10000011,), errno.EPERM, errno.EPERM, id="a user namespace"),
        pytest.param(41, 198, (1,), ALLOWED, ALLOWED, id="a Unix socket"),
        pytest.param(41, 198, (40,), errno.EAFNOSUPPORT, errno.EAFNOSUPPORT, id="an unusual socket"),
        pytest.param(62, 129, (7, 15), ALLOWED, ALLOWED, id="SIGTERM"),
        pytest.param(62, 129, (7, 18 + (1 << 32)), ALLOWED, errno.EPERM, id="SIGCONT"),
        pytest.param(72, 25, (3, 10, 18), ALLOWED, errno.EPERM, id="SIGCONT for input"),
        pytest.param(222, 107, (), ALLOWED, errno.ENOSYS, id="timer_create"),
        pytest.param(203, 122, (), ALLOWED, 0, id="sched_setaffinity"),
    ],
)
def test_the_filters_verdict(processor, x86_64, aarch64, arguments, usually, with_limits):
    number = x86_64 if processor == "x86_64" else aarch64
    for limited, expected in (False, usually), (True, with_limits):
        assert verdict(compile_filter(processor, limited, limited), processor, number, *arguments) == expected


def test_the_32_bit_conventions_are_refused():
    program = compile_filter("x86_64", False, False)
    assert verdict(program, "i386", 3) == verdict(program, "x86_64", 0x40000000) == errno.ENOSYS


@needs_sandbox
def test_the_filter_holds_for_a_bot_and_for_its_build():
    check = "import ctypes; assert ctypes.CDLL(None).unshare(0) == -1"  # it asks for nothing, so is harmless
    bot = script_bot("filtered", f"{check}\nlog('refused')", build=["{python}", "-c", check])
    assert logged(*play(bot, None)) == ["refused"]
