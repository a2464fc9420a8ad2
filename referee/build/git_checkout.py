"""Writes the files of a git commit into a folder, with its submodules and its Git LFS files.

It uses only what is on this machine, and changes nothing in the repository.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from referee.inputs.secret_variables import inherited_environment

_SUBMODULE_MODE = "160000"
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:.*\n)*?oid sha256:([0-9a-f]{64})"
)
_LFS_POINTER_BYTES = 1024
# A sparse checkout would leave files out, and the LFS filter would download them.
_PLAIN_CHECKOUT = (
    *("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"),
    *("-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false"),
)


class GitError(Exception):
    """The error raised when a git command fails, with what git said."""


class MissingPart(NamedTuple):
    """A submodule or a Git LFS file whose content is not on this machine."""

    path: Path
    """Where it should have been written."""
    is_submodule: bool


def git(folder: Path, *words: str, stdin: str = "", **variables: str) -> str:
    """What a git command prints. It may use no network protocol, and runs no hook."""
    done = subprocess.run(
        ["git", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", *words],
        cwd=folder,
        input=os.fsencode(stdin),
        capture_output=True,
        env=inherited_environment() | {"GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"} | variables,
    )
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip())
    return os.fsdecode(done.stdout).removesuffix("\n")


class Repository(NamedTuple):
    """A git repository on this machine."""

    git_dir: Path
    work_tree: Path
    """Where its files are checked out now. A submodule's may be gone."""

    def check_out(self, commit: str, target: Path, prefix: str = "") -> list[MissingPart]:
        """Write the commit's files whose paths begin with `prefix`. Returns what could not be written.

        `git archive` would not do, since it obeys `export-ignore` and `export-subst`.
        """
        target.mkdir(parents=True, exist_ok=True)
        files, submodules = [], {}
        for entry in self._git(target, "ls-tree", "-rz", commit).split("\0")[:-1]:
            mode, _, object_id, path = re.split("[ \t]", entry, maxsplit=3)
            if mode == _SUBMODULE_MODE and f"{path}/".startswith(prefix):
                submodules[path] = object_id
            elif path.startswith(prefix):
                files.append(path)
        with tempfile.TemporaryDirectory() as scratch:
            index = str(Path(scratch, "index"))
            self._git(target, "read-tree", commit, GIT_INDEX_FILE=index)
            self._git(target, "checkout-index", "-z", "--stdin", stdin="\0".join(files), GIT_INDEX_FILE=index)
        missing = self._fill_lfs_files(target, files)
        for path, its_commit in submodules.items():
            places = self._places_of_submodule(target, commit, path)
            if submodule := next((place for place in places if place._has(target, its_commit)), None):
                missing += submodule.check_out(its_commit, target / path)
            else:
                missing.append(MissingPart(target / path, is_submodule=True))
        return missing

    def _git(self, target: Path, *words: str, stdin: str = "", **variables: str) -> str:
        places = f"--git-dir={self.git_dir}", f"--work-tree={target}"
        return git(target, *places, *_PLAIN_CHECKOUT, *words, stdin=stdin, **variables)

    def _has(self, target: Path, commit: str) -> bool:
        try:
            self._git(target, "cat-file", "-e", commit)
        except GitError:
            return False
        return True

    def _own_folder(self, target: Path, name: str) -> Path:
        """A folder of git's own. A linked work tree shares it with the main one."""
        return Path(self._git(target, "rev-parse", "--git-common-dir"), name)

    def _places_of_submodule(self, target: Path, commit: str, path: str) -> Iterator["Repository"]:
        """Git keeps a submodule under its name, even once it has been moved or removed."""
        work_tree = self.work_tree / path
        yield Repository(work_tree / ".git", work_tree)
        with suppress(GitError):  # the commit has no .gitmodules
            settings = self._git(target, "config", "-z", "--list", "--blob", f"{commit}:.gitmodules")
            for name in re.findall(rf"submodule\.([^\0\n]+)\.path\n{re.escape(path)}\0", settings):
                yield Repository(self._own_folder(target, "modules") / name, work_tree)

    def _fill_lfs_files(self, target: Path, files: list[str]) -> list[MissingPart]:
        """Replace each pointer by the content that Git LFS has stored."""
        pointers = {target / path: digest for path in files if (digest := _lfs_digest(target / path))}
        if not pointers:
            return []
        objects, missing = self._own_folder(target, "lfs/objects"), []
        for path, digest in pointers.items():
            if (content := objects / digest[:2] / digest[2:4] / digest).is_file():
                shutil.copyfile(content, path)
            else:
                missing.append(MissingPart(path, is_submodule=False))
        return missing


def _lfs_digest(path: Path) -> str | None:
    if path.is_symlink() or path.stat().st_size > _LFS_POINTER_BYTES:
        return None
    pointer = _LFS_POINTER.match(path.read_bytes())
    return pointer[1].decode() if pointer else None
