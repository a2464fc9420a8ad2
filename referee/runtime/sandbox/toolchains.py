"""Finds the interpreters and compilers that a sandbox must include, since many are in a home folder."""

import os
import shutil
import site
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import referee
from referee.game.locations import game_paths

_RUNTIMES = ("node", "java")
_BUILD_TOOLS = ("npm", "go", "cargo", "javac", "g++", "make", "cmake")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class Toolchains(NamedTuple):
    """The paths to show in a sandbox, and the PATH to use inside it."""

    paths: tuple[Path, ...]
    path: str


def toolchains(named: str, building: bool) -> Toolchains:
    """Find the usual toolchains, this Python with the SDK, and the program that is `named`."""
    programs = [
        program
        for name in (named, *_RUNTIMES, *(_BUILD_TOOLS if building else ()))
        if (program := _find(name))
    ]
    extra = [Path(folder) for folder in os.environ.get("REFEREE_TOOLS", "").split(os.pathsep) if folder]
    paths = [*_python_paths(), *(folder for _, folder in programs), *extra]
    bins = [
        Path(sys.executable).parent,
        *(folder / "bin" for folder in extra),
        *(found for found, _ in programs),
    ]
    own_bins = [str(folder) for folder in bins if str(folder) not in _SYSTEM_PATH]
    return Toolchains(tuple(dict.fromkeys(paths)), os.pathsep.join(dict.fromkeys([*own_bins, *_SYSTEM_PATH])))


def python_variables() -> dict[str, str]:
    """Python looks for the user's own packages in the home folder, which in a sandbox is another."""
    has_user_site = site.ENABLE_USER_SITE and Path(site.getusersitepackages()).is_dir()
    return {"PYTHONUSERBASE": site.getuserbase()} if has_user_site else {}


@cache
def _python_paths() -> list[Path]:
    folders = [Path(referee.__file__).parent, *map(Path, site.getsitepackages()), *game_paths()]
    for prefix in map(Path, {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)}):
        # Not the prefix itself, since a virtual environment may share its folder with a whole project.
        folders += [prefix / part for part in ("bin", "lib", "lib64", "include", "pyvenv.cfg")]
    if site.ENABLE_USER_SITE:
        folders.append(Path(site.getusersitepackages()))
    # The interpreter may be reached through links that lie in none of those folders.
    return [*folders, Path(sys.executable), Path(getattr(sys, "_base_executable", sys.executable))]


@cache
def _find(name: str) -> tuple[Path, Path] | None:
    """For a program on the PATH: the folder to run it from, and the path that holds all that it needs."""
    found = None if os.sep in name else shutil.which(name)
    if found is None or Path(found).parent.name == "shims":  # those need the user's own settings
        return None
    program = Path(found).resolve()
    # The program is a rustup proxy, in a folder that also holds credentials. Find the real one.
    if program.with_name("rustup").exists():
        asked = subprocess.run(
            [program.with_name("rustc"), "--print", "sysroot"], capture_output=True, text=True
        )
        program = Path(asked.stdout.strip(), "bin", name) if asked.returncode == 0 else program
    prefix = program.parent.parent
    if program.suffix == ".js":  # npm is a link to npm-cli.js, beside which lies another `npm`, for Windows
        return Path(found).parent.resolve(), prefix
    if program.parent.name != "bin" or Path.home().joinpath(".local").is_relative_to(prefix):
        return program.parent, program
    return program.parent, prefix
