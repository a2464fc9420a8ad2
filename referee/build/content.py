"""The list of the files that make up a bot. Hashing and copying use the same list."""

import os
import re
import shutil
from collections.abc import Iterator
from hashlib import file_digest, sha256
from pathlib import Path

from pathspec import GitIgnoreSpec

from referee.build.manifest import MANIFEST
from referee.inputs.errors import InputError, located
from referee.inputs.text_files import read_text

IGNORE_FILE = ".botignore"
MOST_FILES = 10_000
MOST_BYTES = 1 << 30
_MOST_STARS = 4

_CLUTTER = """
    .git .hg/ .svn/ .idea/ .vscode/ .DS_Store __MACOSX/ ._* Thumbs.db *~ *.swp
    __pycache__/ *.pyc .venv/ venv/ .*_cache/ .cache/ .hypothesis/ .ipynb_checkpoints/ node_modules/ .gradle/
""".split()  # noqa: SIM905
_OUTPUTS = ("/target/", "*.o", "*.log", "/logs/", "/results/")
_IGNORED = (*_CLUTTER, *_OUTPUTS)

is_clutter = GitIgnoreSpec.from_lines(_CLUTTER).match_file
"""Whether a path is a leftover of an editor or another tool. A folder's path must end with a slash."""


def list_files(folder: Path, whole: bool = False) -> list[str]:
    """The bot's files, as sorted paths relative to its folder. With `whole`, no file is ignored."""
    with located(f"{folder / IGNORE_FILE}: "):
        ignored = GitIgnoreSpec([]) if whole else _ignore_list(folder / IGNORE_FILE)
    files, size = [], 0
    for name in _walk(folder, "", ignored):
        files.append(name)
        size += (folder / name).stat().st_size
        if not os.access(folder / name, os.R_OK):
            raise InputError(f"{folder / name}: cannot be read")
        if len(files) > MOST_FILES or size > MOST_BYTES:
            raise InputError(
                f"{folder}: holds more than {MOST_FILES} files or {MOST_BYTES >> 20} MB; "
                f"list what the bot does not need in {IGNORE_FILE}"
            )
    return sorted(files)


def content_hash(folder: Path, files: list[str]) -> str:
    digest = sha256()
    for name in files:
        with (folder / name).open("rb") as file:
            executable = b"x" if os.fstat(file.fileno()).st_mode & 0o100 else b"-"
            digest.update(os.fsencode(name) + b"\0" + executable + file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def copy_files(folder: Path, files: list[str], target: Path) -> None:
    for name in files:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, target / name)
        (target / name).chmod(0o755 if (folder / name).stat().st_mode & 0o100 else 0o644)


def _ignore_list(path: Path) -> GitIgnoreSpec:
    own = read_text(path).splitlines() if path.is_file() else []
    for number, line in enumerate(own, 1):  # matching takes exponential time in the number of stars
        if len(re.findall(r"\*+", line)) > _MOST_STARS and not line.startswith("#"):
            raise InputError(f"line {number}: a pattern may have {_MOST_STARS} wildcards at most")
    try:
        return GitIgnoreSpec.from_lines([*_IGNORED, *own, f"!/{MANIFEST}", f"!/{IGNORE_FILE}"])
    except (ValueError, re.error) as error:
        raise InputError(f"holds a pattern that is not valid: {error}") from None


def _walk(folder: Path, prefix: str, ignored: GitIgnoreSpec) -> Iterator[str]:
    if not os.access(folder / prefix, os.R_OK | os.X_OK):
        raise InputError(f"{folder / prefix}: cannot be read")
    for path in (folder / prefix).iterdir():
        name = prefix + path.name
        if ignored.match_file(name + "/" if path.is_dir() else name):
            continue
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
            raise InputError(
                f"{path}: a link must lead to a file in the bot's own folder; copy its target in"
            )
        if path.is_dir() and not (path / "arena.db").exists():  # results are never part of a bot
            yield from _walk(folder, name + "/", ignored)
        elif path.is_file():
            yield name
