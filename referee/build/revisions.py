"""A bot's folder as it was at a git revision, and how that differs from the folder in ways that git hides."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from os import fsencode
from pathlib import Path
from shutil import which

from referee.build.cache import cache_folder, filling, is_intact
from referee.build.content import content_hash, ignore_list, list_files
from referee.build.git_checkout import GitError, MissingPart, Repository, git
from referee.inputs.errors import InputError
from referee.inputs.values import quote
from referee.translations.message import Message


def at_revision(folder: Path, revision: str) -> Path:
    """A copy in the cache. Raises `InputError` unless all of the bot is on this machine."""
    with _explaining_git(folder, revision):
        prefix, commit = git(folder, "rev-parse", "--show-prefix"), _commit(folder, revision)
        copy = cache_folder() / "revisions" / sha256(fsencode(f"{commit}:{prefix}")).hexdigest()[:32]
        if not is_intact(copy):
            git_dir = git(folder, "rev-parse", "--absolute-git-dir")
            repository = Repository(Path(git_dir), Path(git(folder, "rev-parse", "--show-toplevel")))
            with filling(copy) as draft:
                for part in repository.check_out(commit, draft, prefix):
                    _refuse_if_needed(part, draft / prefix)
                if not (draft / prefix).is_dir():
                    raise InputError(Message("search.not_at_revision", revision=quote(revision)))
    return copy / prefix


def hidden_differences(folder: Path, copy: Path, revision: str) -> list[str]:
    """The files that differ between a bot and its copy from the revision, unseen by `git diff`.

    They are untracked or ignored, or git overlooks their line ends or their executable bit.
    """
    try:
        now, then = set(list_files(folder)), set(list_files(copy))
        words = "diff", "-z", "--name-only", "--no-renames", "--relative", _commit(folder, revision), "--"
        changed = set(map(Path, git(folder, *words).split("\0")[:-1]))
    except (InputError, GitError):  # the old version can play even if the present one is broken
        return []

    def differs(name: str) -> bool:
        if name not in now or name not in then:
            return True
        is_link = (folder / name).is_symlink() and (copy / name).is_symlink()  # its target speaks for it
        return not is_link and content_hash(folder, [name]) != content_hash(copy, [name])

    unlisted = (name for name in now | then if changed.isdisjoint([Path(name), *Path(name).parents]))
    return sorted(filter(differs, unlisted))


def _commit(folder: Path, revision: str) -> str:
    return git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def _refuse_if_needed(part: MissingPart, bot: Path) -> None:
    name = part.path.relative_to(bot).as_posix()
    if ignore_list(bot).ignores(f"{name}/" if part.is_submodule else name):
        return
    if part.is_submodule:
        raise InputError(Message("search.no_submodule", path=name))
    raise InputError(Message("search.no_lfs_file", path=name))


@contextmanager
def _explaining_git(folder: Path, revision: str) -> Iterator[None]:
    if not which("git"):
        raise InputError(Message("search.no_git"))
    try:
        yield
    except GitError as cause:
        raise InputError(
            Message("search.git_failed", path=folder, revision=quote(revision), cause=cause)
        ) from None
