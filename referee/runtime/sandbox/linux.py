"""What Linux adds: a sandbox, hard limits, and the time that a thread spent waiting for a core."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from referee.build.cache import cache_folder
from referee.match.limits import Limits
from referee.runtime.processes.cpu_affinity import LinuxCpuAffinity
from referee.runtime.sandbox.bubblewrap import Bubblewrap
from referee.runtime.sandbox.portable import Invocation, Launch, System

_MOST_THREADS = 4096
# What can forbid the user namespace that bubblewrap needs. The first is this process's AppArmor profile.
_NAMESPACE_SETTINGS = (
    "/proc/self/attr/current",
    "/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
    "/proc/sys/kernel/unprivileged_userns_clone",
    "/proc/sys/user/max_user_namespaces",
)


class Linux(System):
    """The `System` for Linux, which uses bubblewrap, prlimit and /proc."""

    limits_cores = True
    polls_pipes = True

    def __init__(self) -> None:
        self._prlimit = shutil.which("prlimit")
        self._taskset = shutil.which("taskset")
        self.limits_files = self._prlimit is not None

    def sandbox_problem(self) -> str | None:
        return self._problem

    def distrust_sandbox(self) -> None:
        with suppress(OSError):
            _trial_note().unlink()

    def sandboxed(self, launch: Launch, secrets: Collection[Path], scratch: Path) -> Invocation:
        assert self._bubblewrap is not None
        # Set inside the sandbox, the limit counts its own threads and not all of the user's.
        limited = self._limited(launch, nproc=_MOST_THREADS)
        return self._on_cores(launch, self._bubblewrap.wrap(limited, launch.command[0], secrets, scratch))

    def unconfined(self, launch: Launch, scratch: Path) -> Invocation:
        return self._on_cores(launch, super().unconfined(self._limited(launch), scratch))

    def cpu_affinity(self) -> LinuxCpuAffinity:
        return LinuxCpuAffinity()

    def waits_ms(self, pids: Collection[int]) -> dict[int, float]:
        waits = {}
        for pid in pids:
            with suppress(OSError, IndexError):
                for thread in os.scandir(f"/proc/{pid}/task"):
                    waits[int(thread.name)] = int(Path(thread, "schedstat").read_bytes().split()[1]) / 1e6
        return waits

    def _on_cores(self, launch: Launch, invocation: Invocation) -> Invocation:
        """Without taskset, the monitor moves the bot to its cores at its first check."""
        if not launch.cores or self._taskset is None:
            return invocation
        cores = ",".join(map(str, launch.cores))
        return invocation._replace(command=[self._taskset, "-c", cores, *invocation.command])

    def _limited(self, launch: Launch, **more: int) -> Launch:
        if self._prlimit is None:
            return launch
        limits = launch.limits
        # The data limit is a backstop between two of the monitor's memory checks. It is loose because it also
        # counts what is only reserved, such as threads' stacks. RLIMIT_AS would stop Java and Go.
        wanted = {
            "data": (2 * limits.memory_mb + 4096) << 20,
            "fsize": limits.file_mb << 20,
            "core": 0,
            **more,
        }
        flags = []
        for name, most in wanted.items():
            _, inherited = resource.getrlimit(getattr(resource, f"RLIMIT_{name.upper()}"))
            flags.append(f"--{name}={most if inherited == resource.RLIM_INFINITY else min(most, inherited)}")
        return replace(launch, command=(self._prlimit, *flags, "--", *launch.command))

    @cached_property
    def _bubblewrap(self) -> Bubblewrap | None:
        return Bubblewrap.find()

    @cached_property
    def _problem(self) -> str | None:
        """Why there is no sandbox, if so.

        It is found by a trial run, since many systems have bubblewrap but forbid its use. A success is noted
        in the cache, and the note holds until its circumstances change or the sandbox fails.
        """
        if self._bubblewrap is None:
            return "bubblewrap (bwrap) is not installed"
        version = self._bubblewrap.version
        if not self._bubblewrap.is_safe:
            return f"bubblewrap {version} is too old: on this processor, 0.8 or later is needed"
        with suppress(OSError, ValueError):
            if self.trusts_last_trial and _trial_note().read_text() == _circumstances(self._bubblewrap):
                return None
        with tempfile.TemporaryDirectory() as scratch:
            launch = Launch((sys.executable, "-S", "-c", ""), Path("/"), Limits())
            command, environment, _ = self.sandboxed(launch, (), Path(scratch))
            trial = subprocess.run(
                command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL
            )
        if trial.returncode == 0:
            with suppress(OSError):
                _trial_note().write_text(_circumstances(self._bubblewrap))
            return None
        self.distrust_sandbox()
        return f"bubblewrap does not work here ({trial.stderr.strip()[:200]}; its version is {version})"


def _trial_note() -> Path:
    return cache_folder() / "sandbox-works"


def _circumstances(bubblewrap: Bubblewrap) -> str:
    """What a trial depends on. A container or a confined service may share its cache with the host."""
    own = Path("/proc/self")
    namespaces = [str((own / "ns" / kind).readlink()) for kind in ("user", "mnt")]
    status = (own / "status").read_text().splitlines()
    rights = [line for line in status if line.startswith(("Uid", "CapEff", "NoNewPrivs", "Seccomp"))]
    boot = Path("/proc/sys/kernel/random/boot_id").read_text()
    for setting in _NAMESPACE_SETTINGS:
        with suppress(OSError):  # no kernel has them all
            rights.append(Path(setting).read_text())
    program = (bubblewrap, Path(bubblewrap.path).stat().st_mtime_ns)
    return ascii([boot, namespaces, rights, program, sys.executable])
