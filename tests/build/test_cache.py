"""The cache keeps a build under the right hash, and stays within its limit."""

import asyncio
import os
import shutil
from pathlib import Path

import pytest

from referee.build.cache_pruning import CacheUser
from referee.build.content import content_hash, copy_files
from referee.build.sources import named_source
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from tests.support.arenas import invite, serving
from tests.support.commands import refused, wait_for
from tests.support.folders import matches, quick_bot


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def build(*bots):
    async def run():
        async with BotRuntime() as runtime:
            return [await Builder(runtime, Limits()).build(named_source(bot)) for bot in bots]

    return asyncio.run(run())


def large_bot(name, **manifest):
    quick_bot(name, **manifest)
    Path(name, "table.bin").write_bytes(os.urandom(1 << 20))
    return name


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("table.bin")) >> 20


def test_a_bot_that_is_saved_just_before_it_is_copied_is_stored_under_its_new_hash(monkeypatch):
    def save_then_copy(folder, files, target):
        Path("mine/bot.py").write_text("half-typed (")
        copy_files(folder, files, target)

    with monkeypatch.context() as patched:
        patched.setattr("referee.runtime.builder.copy_files", save_then_copy)
        (edited,) = build(quick_bot("mine"))
    (sound,) = build(quick_bot("mine"))
    assert (
        edited.identity.hash
        == content_hash(edited.built / "bot", ["bot.py", "bot.toml"])
        != sound.identity.hash
    )
    assert "hello" in (sound.built / "bot/bot.py").read_text()


def test_the_oldest_builds_go_first_and_those_in_use_stay(cache, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE_MB", "4")
    claimed, old, newer = (build(large_bot(name))[0] for name in ("claimed", "old", "newer"))
    other_process = CacheUser()
    other_process.use(claimed.built)
    for age, program in enumerate([newer, old, claimed], 1):
        os.utime(program.built, (0, 1000 - age))
    (newest,) = build(large_bot("newest"))
    assert [program.is_intact() for program in (claimed, old, newer, newest)] == [True, False, True, True]

    monkeypatch.setenv("REFEREE_CACHE_MB", "0")
    other_process.close()
    assert all(program.is_intact() for program in build(large_bot("one"), large_bot("two")))
    assert megabytes(cache) == 2


def test_a_wrong_limit_is_named(monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE_MB", "2GB")
    assert "REFEREE_CACHE_MB: must be a whole number" in refused("match", "epervier", "random", "random")


@pytest.mark.long
def test_an_arena_drops_old_and_refused_builds_and_rebuilds_a_deleted_cache(cache):
    token = invite("Zoé")
    with serving() as arena:
        for _ in range(3):
            arena.submit(large_bot("mine"), token)
        arena.submit(large_bot("unbuildable", build="false"), token, status=1)
        arena.submit(large_bot("illegal", choice="'no'"), token, status=1)
        wait_for(lambda: megabytes(cache) == 1)
        played = arena.wait_for_matches("mine")["matches"]
        shutil.rmtree(cache, ignore_errors=True)
        arena.wait_for_matches("mine", played + 12)
        assert "built again" in Path("arena.log").read_text()
    assert not any(match["faults"] for match in matches("arena"))
