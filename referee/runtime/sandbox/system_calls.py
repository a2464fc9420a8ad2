"""The system-call filter: a small BPF program that bubblewrap loads before it starts a bot.

It refuses the parts of the kernel that no ordinary program needs. A refused call fails with an error, so a
program that only probes for a feature carries on without it.
"""

import errno
import platform
import struct
import sys
from collections.abc import Iterator
from typing import NamedTuple


class _Processor(NamedTuple):
    audit_id: int
    """The kernel's name for its calling convention."""
    column: int
    """Which of a call's two numbers is this processor's."""


_PROCESSORS = {"x86_64": _Processor(0xC000003E, 0), "aarch64": _Processor(0xC00000B7, 1)}

# Each call has its number on x86-64, then its number on aarch64.
_REFUSED = {
    # Reaching into another process
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    # Namespaces and mounts
    "unshare": (272, 97),
    "setns": (308, 268),
    "mount": (165, 40),
    "umount2": (166, 39),
    "pivot_root": (155, 41),
    "chroot": (161, 51),
    "open_tree": (428, 428),
    "move_mount": (429, 429),
    "fsopen": (430, 430),
    "fsconfig": (431, 431),
    "fsmount": (432, 432),
    "fspick": (433, 433),
    "mount_setattr": (442, 442),
    "open_by_handle_at": (304, 265),
    # Large interfaces that attacks on the kernel often use
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "fanotify_init": (300, 262),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Running the machine
    "init_module": (175, 105),
    "finit_module": (313, 273),
    "delete_module": (176, 106),
    "kexec_load": (246, 104),
    "kexec_file_load": (320, 294),
    "reboot": (169, 142),
    "swapon": (167, 224),
    "swapoff": (168, 225),
    "acct": (163, 89),
    "quotactl": (179, 60),
    "syslog": (103, 116),
}
# These fail as on an older kernel, so that libraries fall back on older calls.
_ABSENT = {
    "clone3": (435, 435),  # a filter cannot read its flags
    "io_uring_setup": (425, 425),
    "io_uring_enter": (426, 426),
    "io_uring_register": (427, 427),
    "memfd_secret": (447, 447),  # its memory cannot be counted
}
# These have the kernel send a signal later, and a filter cannot read which one.
_DELAYED_SIGNALS = {"timer_create": (222, 107), "mq_notify": (244, 184)}
# Each of these also has the position of the argument that names the signal.
_SIGNAL_SENDERS = {
    "kill": ((62, 129), 1),
    "tkill": ((200, 130), 1),
    "tgkill": ((234, 131), 2),
    "rt_sigqueueinfo": ((129, 138), 1),
    "rt_tgsigqueueinfo": ((297, 240), 2),
    "pidfd_send_signal": ((424, 424), 1),
}
_CLONE, _FCNTL, _IOCTL, _PRCTL, _SCHED_SETAFFINITY = (56, 220), (72, 25), (16, 29), (157, 167), (203, 122)
_SOCKET, _SOCKETPAIR = (41, 198), (53, 199)

_NEW_NAMESPACE_FLAGS, _EXIT_SIGNAL_BITS = 0x7E020000, 0xFF
_SOCKET_FAMILIES = (1, 2, 10, 16)  # Unix, IPv4, IPv6, and netlink, which lists the network interfaces
_SIGCONT, _F_SETSIG, _TIOCSTI, _PR_SET_PDEATHSIG, _PR_SET_DUMPABLE = 18, 10, 0x5412, 1, 4
_FIRST_X32_CALL = 0x40000000

# BPF's instructions, the places of a call's details, and the filter's verdicts.
_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _PROCESSOR_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_PRETEND_SUCCESS = 0


class _Test(NamedTuple):
    """A comparison of the low 32 bits of one argument with a value."""

    argument: int
    value: int
    equal: bool = True
    mask: int = 0xFFFFFFFF


class _Rule(NamedTuple):
    """A call that is not carried out if all of the tests hold, and the error that it gives."""

    call: tuple[int, int]
    error: int
    tests: tuple[_Test, ...] = ()


def this_processor() -> str | None:
    """The name of this machine's processor, if there is a filter for it."""
    name = platform.machine()
    return name if name in _PROCESSORS and sys.maxsize > 1 << 32 else None


def compile_filter(processor: str, keeps_cores: bool, keeps_pause: bool) -> bytes:
    """The filter. If asked, it also keeps a bot from leaving its cores, and from ending its own pause."""
    audit_id, column = _PROCESSORS[processor]
    # The 32-bit conventions number the calls differently, so they would slip past every rule.
    program = [
        _instruction(_LOAD, _PROCESSOR_OFFSET),
        _instruction(_JUMP_IF_EQUAL, audit_id, skip_if_true=1),
        _instruction(_RETURN, _FAIL | errno.ENOSYS),
        _instruction(_LOAD, _NUMBER_OFFSET),
        _instruction(_JUMP_IF_AT_LEAST, _FIRST_X32_CALL, skip_if_false=1),
        _instruction(_RETURN, _FAIL | errno.ENOSYS),
    ]
    rules = [*_usual_rules(), *(_pause_rules() if keeps_pause else ())]
    if keeps_cores:  # some thread pools give up if they are told that they may not choose their cores
        rules.append(_Rule(_SCHED_SETAFFINITY, _PRETEND_SUCCESS))
    for rule in rules:
        program += _compile_rule(rule, column)
    return b"".join([*program, _instruction(_RETURN, _ALLOW)])


def _usual_rules() -> Iterator[_Rule]:
    yield from (_Rule(call, errno.EPERM) for call in _REFUSED.values())
    yield from (_Rule(call, errno.ENOSYS) for call in _ABSENT.values())
    yield _Rule(_CLONE, errno.EPERM, (_Test(0, 0, equal=False, mask=_NEW_NAMESPACE_FLAGS),))
    yield _Rule(_IOCTL, errno.EPERM, (_Test(1, _TIOCSTI),))
    # A process that is not dumpable would hide its open files from the referee.
    yield _Rule(_PRCTL, _PRETEND_SUCCESS, (_Test(0, _PR_SET_DUMPABLE),))
    is_unusual = tuple(_Test(0, family, equal=False) for family in _SOCKET_FAMILIES)
    yield from (_Rule(call, errno.EAFNOSUPPORT, is_unusual) for call in (_SOCKET, _SOCKETPAIR))


def _pause_rules() -> Iterator[_Rule]:
    """The rules against sending SIGCONT, which would end a pause."""
    yield from (_Rule(call, errno.ENOSYS) for call in _DELAYED_SIGNALS.values())
    for call, argument in _SIGNAL_SENDERS.values():
        yield _Rule(call, errno.EPERM, (_Test(argument, _SIGCONT),))
    yield _Rule(_FCNTL, errno.EPERM, (_Test(1, _F_SETSIG), _Test(2, _SIGCONT)))
    yield _Rule(_PRCTL, errno.EPERM, (_Test(0, _PR_SET_PDEATHSIG), _Test(1, _SIGCONT)))
    yield _Rule(_CLONE, errno.EPERM, (_Test(0, _SIGCONT, mask=_EXIT_SIGNAL_BITS),))


def _compile_rule(rule: _Rule, column: int) -> list[bytes]:
    """The rule is built from its end, since a test that fails skips all that comes after it."""
    rest = [_instruction(_RETURN, _FAIL | rule.error)]
    for test in reversed(rule.tests):
        skips = (0, len(rest)) if test.equal else (len(rest), 0)
        rest = [
            _instruction(_LOAD, _ARGUMENTS_OFFSET + 8 * test.argument),
            _instruction(_AND, test.mask),
            _instruction(_JUMP_IF_EQUAL, test.value, *skips),
            *rest,
        ]
    return [
        _instruction(_LOAD, _NUMBER_OFFSET),
        _instruction(_JUMP_IF_EQUAL, rule.call[column], skip_if_false=len(rest)),
        *rest,
    ]


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("<HBBI", code, skip_if_true, skip_if_false, value)
