"""The sandbox: an empty root that holds the system's programs and what one launch asks for."""

import os
import shutil
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from referee.game.locations import with_game_folders
from referee.runtime.sandbox.mounts import mount_flags
from referee.runtime.sandbox.portable import Invocation, Launch
from referee.runtime.sandbox.system_calls import compile_filter, this_processor
from referee.runtime.sandbox.system_settings import HOST, USER, own_settings, private_settings, shown_settings
from referee.runtime.sandbox.toolchains import python_variables, toolchains

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SOURCES = (Path("/usr/src"), Path("/usr/local/src"))  # where containers keep their projects
_SCRATCH = "/tmp"

# bwrap would keep standard output open, so a bot that closed it would only seem slow. To avoid that, standard
# output is passed through bwrap as descriptor 3. The first argument, $0, is the file with the system-call
# filter, which bwrap reads from descriptor 4.
_OUTSIDE = ("/bin/sh", "-c", 'exec "$@" 3>&1 1>&2 4<"$0"')
_INSIDE = ("/bin/sh", "-c", 'printf + >&2; exec "$@" 1>&3 3>&- 4<&-', "sh")


@dataclass(frozen=True)
class Bubblewrap:
    """The installed bubblewrap, and which of the newer flags it has."""

    path: str
    version: str
    limits_folders: bool
    """Without `--size`, only the memory limit bounds the scratch folder."""
    forbids_namespaces: bool
    """Without `--disable-userns`, only the system-call filter keeps a bot from making namespaces."""

    @classmethod
    def find(cls) -> Self | None:
        if (path := shutil.which("bwrap")) is None:
            return None
        version, usage = (
            subprocess.run([path, flag], capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout
            for flag in ("--version", "--help")
        )
        number = version.removeprefix("bubblewrap").strip() or "unknown"
        return cls(path, number, "--size" in usage, "--disable-userns" in usage)

    @property
    def is_safe(self) -> bool:
        return self.forbids_namespaces or this_processor() is not None

    def wrap(self, launch: Launch, program: str, secrets: Collection[Path], files: Path) -> Invocation:
        """`files` is an empty folder, for the files that describe this one sandbox."""
        building = bool(launch.writable)
        tools = toolchains(program, building)
        readable = [
            *map(Path, _SYSTEM),
            *shown_settings(launch.network),
            *(path / "bin" if path.resolve() in secrets else path for path in tools.paths),
            *launch.readable,
        ]
        size = ("--size", str(launch.limits.file_mb << 20)) if self.limits_folders else ()
        filter_file = _write_filter(launch, building, files)
        flags = [
            *("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"),
            *(["--disable-userns"] if self.forbids_namespaces else []),
            *(["--seccomp", "4"] if filter_file else []),
            *("--hostname", HOST, *(["--share-net"] if launch.network else [])),
            *("--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", "/dev/shm", *size, "--tmpfs", _SCRATCH),
            *mount_flags(readable, launch.writable, {*secrets, *_SOURCES, *private_settings()}),
            *_own_settings_flags(launch, building, files),
            *(flag for path in ("/proc", "/dev", "/") for flag in ("--remount-ro", path)),
            *("--chdir", str(launch.folder)),
        ]
        # A bot's own variables are set inside, or its LD_PRELOAD would run before there is a sandbox.
        clean = {"PATH": tools.path, "LANG": "C.UTF-8", "USER": USER, "LOGNAME": USER}
        clean |= dict.fromkeys(("HOME", "TMPDIR", "REFEREE_SCRATCH"), _SCRATCH)
        trusted = {key: value for key, value in launch.environment.items() if key.startswith("REFEREE_")}
        variables = (
            launch.environment if building else with_game_folders(python_variables() | {**launch.environment})
        )
        own = [f"{key}={value}" for key, value in variables.items() if key not in trusted]
        outside = [*_OUTSIDE, str(filter_file or os.devnull), self.path, *flags]
        command = [*outside, "--", *_INSIDE, "env", *own, *launch.command]
        return Invocation(command, clean | trusted, start_marker=b"+")


def _write_filter(launch: Launch, building: bool, files: Path) -> Path | None:
    if (processor := this_processor()) is None:
        return None
    is_paused = launch.limits.pause_outside_turn and not building
    path = files / "filter"
    path.write_bytes(compile_filter(processor, keeps_cores=bool(launch.cores), keeps_pause=is_paused))
    return path


def _own_settings_flags(launch: Launch, building: bool, files: Path) -> list[str]:
    home = launch.environment.get("HOME", _SCRATCH) if building else _SCRATCH
    flags = []
    for name, text in own_settings(home, launch.network).items():
        (files / name).write_bytes(os.fsencode(text))
        flags += ["--ro-bind", str(files / name), f"/etc/{name}"]
    return flags
