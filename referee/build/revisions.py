"""Extracts a bot's folder as it was at a git revision."""

import io
import subprocess
from hashlib import sha256
from pathlib import Path

from referee.build.archives import UNPACKING_VERSION, unzip
from referee.build.cache import cache_folder, filling, is_intact
from referee.inputs.errors import InputError
from referee.inputs.values import quote


def at_revision(folder: Path, revision: str) -> Path:
    prefix = _git(folder, revision, "rev-parse", "--show-prefix")
    commit = _git(folder, revision, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    copy = cache_folder() / "revisions" / sha256(UNPACKING_VERSION + commit + prefix).hexdigest()[:32]
    if not is_intact(copy):
        archive = _git(folder, revision, "archive", "--format=zip", commit.decode().strip(), ".")
        with filling(copy) as draft:
            unzip(io.BytesIO(archive), draft)
    return copy


def _git(folder: Path, revision: str, *words: str) -> bytes:
    try:
        done = subprocess.run(["git", *words], cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        raise InputError("rev: git is not installed") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise InputError(f"rev: git cannot give {folder} at {quote(revision)}: {cause}")
    return done.stdout
