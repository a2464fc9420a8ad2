"""`rev=`: a bot that has not changed since a revision has the same files as its copy from there."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from referee.build.content import content_hash, list_files
from referee.build.sources import named_source
from referee.inputs.errors import InputError
from tests.support.commands import referee
from tests.support.folders import quick_bot, tournament
from tests.support.leagues import git


def commit(repository, files=None):
    for name, text in (files or {}).items():
        Path(repository, name).parent.mkdir(parents=True, exist_ok=True)
        Path(repository, name).write_text(text)
    for words in ("init", "-q"), ("add", "."), ("commit", "-qm", "Change"):
        git(repository, *words)


def submodule(repository, *words):
    git(repository, "-c", "protocol.file.allow=always", "submodule", *words)


def files_of(bot):
    folder = named_source(bot).folder
    return {name: content_hash(folder, [name]) for name in list_files(folder)}


@pytest.fixture
def with_nested_submodules():
    """The bot is in a subfolder, and its book has endings. The repositories that they came from are gone."""
    commit("endings", {"rook.txt": "old"})
    commit("book", {"best.txt": "old"})
    submodule("book", "add", Path("endings").resolve(), "endings")
    commit("book")
    quick_bot("work/bots/mine")
    commit("work")
    submodule("work", "add", Path("book").resolve(), "bots/mine/my book")
    submodule("work", "update", "--init", "--recursive")
    commit("work")
    shutil.rmtree("book")
    shutil.rmtree("endings")
    return "work/bots/mine"


def test_submodules_are_as_they_were_at_the_revision(with_nested_submodules):
    bot = with_nested_submodules
    before = files_of(bot)
    assert "my book/endings/rook.txt" in before
    commit(f"{bot}/my book/endings", {"rook.txt": "new"})
    commit(f"{bot}/my book", {"best.txt": "new"})
    commit("work")
    assert files_of(f"{bot},rev=HEAD~1") == before != files_of(bot) == files_of(f"{bot},rev=HEAD")
    assert named_source(f"{bot},rev=HEAD~1").hidden_differences == ()
    assert git("work", "status", "--porcelain") == ""


def test_a_submodule_that_was_removed_since_is_still_found(with_nested_submodules):
    before = files_of(bot := with_nested_submodules)
    git("work", "rm", "-q", "bots/mine/my book")
    commit("work")
    assert files_of(f"{bot},rev=HEAD~1") == before


def test_a_submodule_that_was_never_fetched_is_refused_unless_the_bot_ignores_it(with_nested_submodules):
    git(".", "clone", "-q", "work", "clone")
    with pytest.raises(InputError, match="lacks the submodule my book"):
        named_source("clone/bots/mine,rev=HEAD")
    commit("clone", {"bots/mine/.botignore": "my book/"})
    assert files_of("clone/bots/mine,rev=HEAD") == files_of("clone/bots/mine")


def test_export_attributes_links_line_ends_and_executable_bits_change_nothing():
    bot = quick_bot("work/mine")
    Path(bot, "link").symlink_to("bot.py")
    Path(bot, "bot.py").chmod(0o755)
    attributes = "book.txt export-ignore\nstamp.txt export-subst\n*.bat text eol=crlf\n"
    files = {"mine/book.txt": "e4", "mine/stamp.txt": "$Format:%H$", "mine/run.bat": "a\r\n"}
    commit("work", files | {".gitattributes": attributes})
    assert len(files_of(bot)) == 6
    assert files_of(f"{bot},rev=HEAD") == files_of(bot)


def test_an_lfs_pointer_is_replaced_by_its_content_or_refused():
    digest = sha256(b"weights").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 7\n"
    commit(quick_bot("mine"), {"net.bin": pointer})
    with pytest.raises(InputError, match=r"lacks the Git LFS file net\.bin"):
        named_source("mine,rev=HEAD")
    content = Path("mine/.git/lfs/objects", digest[:2], digest[2:4], digest)
    content.parent.mkdir(parents=True)
    content.write_text("weights")
    assert (named_source("mine,rev=HEAD").folder / "net.bin").read_text() == "weights"


def test_a_folder_that_is_newer_than_the_revision_is_refused():
    commit("work", {"README": ""})
    with pytest.raises(InputError, match='did not exist at "HEAD"'):
        named_source(quick_bot("work/mine") + ",rev=HEAD")


def test_differences_that_git_diff_does_not_show_are_named():
    commit(quick_bot("mine"), {".gitignore": "*.bin", "net.bin": "", "edited.txt": "", "start.sh": ""})
    git("mine", "config", "core.fileMode", "false")
    Path("mine/start.sh").chmod(0o755)
    for name in "edited.txt", "new.txt", "clutter.log":
        Path("mine", name).write_text("new")
    warning = (
        "mine @HEAD differs from mine in files that `git diff` does not show: net.bin, new.txt, start.sh."
    )
    cup = tournament(bots=["mine,rev=HEAD", "random"], deals=1, options={"max_turns": 2})
    assert warning in referee("run", cup, "--jobs", 1).stderr
    assert warning in referee("match", "epervier", "mine,rev=HEAD", "random", "-o", "max_turns=2").stderr
