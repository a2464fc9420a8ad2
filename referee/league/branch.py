"""`referee league restore` and `save`: the branch that keeps a league's stores from one CI job to the next.

The branch is always a single commit, so the repository does not grow with the number of runs.
"""

import re
import tempfile
from pathlib import Path

from referee.inputs.errors import InputError, MachineError
from referee.league.git import git, git_line, run_git
from referee.league.layout import FURTHER, NAME, RESULTS, League
from referee.league.stored_results import holds_a_proposal, write_compact_copy
from referee.report.files import replacing
from referee.store.database import DATABASE
from referee.store.opening import open_store

BRANCH = "league-results"
_REMOTE_REF = f"refs/heads/{BRANCH}"
_RESTORED_REF = "refs/league/restored"
"""The commit that this checkout's results started from. `save` replaces no other."""
_FILE = re.compile(rf"league(?:-({NAME}))?\.db")


def restore() -> int:
    """Replace the stores in `results` with those of the branch, and return their number."""
    _check_origin()
    if not git("ls-remote", "origin", _REMOTE_REF):
        git("update-ref", "-d", _RESTORED_REF)
        return 0
    git("fetch", "--no-tags", "origin", f"+{_REMOTE_REF}:{_RESTORED_REF}")
    files = _restored_files()
    if not files or not all(map(_FILE.fullmatch, files)):
        git("update-ref", "-d", _RESTORED_REF)
        raise InputError(
            f"the branch {BRANCH} holds files that are not a league's results; rename that branch"
        )
    for name, blob in files.items():
        folder = League(name.removesuffix(".db").partition("-")[2]).results
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / DATABASE) as draft:
            draft.write_bytes(git("cat-file", "blob", blob))
            for suffix in "wal", "shm", "journal":
                (folder / f"{DATABASE}-{suffix}").unlink(missing_ok=True)
    return len(files)


def save() -> int:
    """Replace the branch with the stores in `results`, and return their number."""
    _check_origin()
    further = [League(path.parent.name) for path in sorted((RESULTS / FURTHER).glob(f"*/{DATABASE}"))]
    restored = run_git("rev-parse", "--verify", "--quiet", _RESTORED_REF).stdout.decode().strip()
    files = _restored_files() if restored else {}
    for league in [League(""), *further]:
        if _FILE.fullmatch(name := league.file.removesuffix(".toml") + ".db"):
            files[name] = _store_as_blob(league.results)
    tree = git_line("mktree", stdin="".join(f"100644 blob {b}\t{n}\n" for n, b in files.items()).encode())
    commit = git_line("commit-tree", "--no-gpg-sign", "-m", "Save the league's results [skip ci]", tree)
    lease = f"--force-with-lease={_REMOTE_REF}:{restored}"
    pushed = run_git("push", "--porcelain", lease, "origin", f"{commit}:{_REMOTE_REF}")
    if b"stale info" in pushed.stdout:
        raise MachineError(
            f"the branch {BRANCH} has results that this run did not restore, so they were left as they are. "
            "Run the job again"
        )
    if pushed.returncode:
        cause = (pushed.stderr + pushed.stdout).decode(errors="replace").strip()
        raise MachineError(
            f"the results could not be pushed to the branch {BRANCH}. The job needs the right to push, and "
            f"the branch must allow forced pushes. Git said: {cause}"
        )
    git("update-ref", _RESTORED_REF, commit)
    return len(files)


def _check_origin() -> None:
    if run_git("remote", "get-url", "origin").returncode:
        raise InputError("this folder is not in a git repository with a remote named origin")


def _restored_files() -> dict[str, str]:
    """The id of each file's content, by its name."""
    lines = git("ls-tree", "--full-tree", _RESTORED_REF).decode(errors="replace").splitlines()
    return {name: blob for _, _, blob, name in (line.split(maxsplit=3) for line in lines)}


def _store_as_blob(folder: Path) -> str:
    with open_store(folder, claim=True) as store, tempfile.TemporaryDirectory() as scratch:
        if holds_a_proposal(store):
            raise InputError(f"{folder}: holds the matches of a proposal, which are not the league's results")
        write_compact_copy(store, copy := Path(scratch, DATABASE))
        return git_line("hash-object", "-w", "--no-filters", str(copy))
