"""Copies a bot into the cache and builds it there. The same files are built only once."""

import asyncio
import os
import shutil
import sys
import sysconfig
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from referee.build.cache import cache_folder, filling, is_intact, remove, seal, using_the_cache
from referee.build.content import content_hash, copy_files, list_files
from referee.build.dependencies import ECOSYSTEMS, Ecosystem, with_env_path
from referee.build.manifest import MANIFEST, read_manifest
from referee.build.sources import Source
from referee.inputs.errors import InputError, MachineError, located
from referee.inputs.text import printable
from referee.match.limits import Limits
from referee.match.scheduled import BotId
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.build_commands import run_build
from referee.runtime.engine_program import engine_program
from referee.runtime.fetcher import Fetcher, FetchError, home_variables
from referee.runtime.program import FOLDER, Program, expand
from referee.runtime.sandbox.portable import Launch
from referee.translations.message import Message

BUILD_S = 600
_PLATFORM = f"{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
_ENV = "env"


@dataclass(frozen=True)
class Builder:
    """Turns the source of a bot into a program that is ready to start."""

    runtime: BotRuntime
    limits: Limits
    build_s: int = BUILD_S
    may_fetch: bool = True
    notify: Callable[[str], None] = lambda notice: None
    """A function that is told when a build command or a fetch is about to run."""

    async def build(self, source: Source) -> Program:
        """Raises `InputError` if the bot is at fault, and `MachineError` if it is not."""
        manifest = source.manifest
        digest, built, readable, variables = source.version, None, [], {}
        if source.folder is not None:
            built = await self._built_copy(source)
            digest = built.name
            readable.append(built)
            if manifest.dependencies and (ecosystem := ECOSYSTEMS[manifest.dependencies]).needed_to_run:
                readable.append(env := Path((built / _ENV).read_text()))
                variables = with_env_path(ecosystem.offline, env)
        self.runtime.cache_user.use(*readable)
        program = Program(
            BotId(source.name, digest + source.variant_suffix, source.limits),
            (*manifest.run, *source.args),
            source.transport,
            {**variables, **manifest.env, **source.env},
            built,
            tuple(readable),
            source.parameters,
            source.details,
        )
        return await asyncio.to_thread(engine_program, program, source) if manifest.is_engine else program

    async def rebuild(self, program: Program, find_source: Callable[[], Source]) -> None:
        """Make a program's built copy again, after the cache has lost it. Any failure is the machine's."""
        lost = f"the cache lost the built copy of {program.identity.name}"
        try:
            rebuilt = await self.build(await asyncio.to_thread(find_source))
        except InputError as error:
            raise MachineError(f"{lost}, and it cannot be built again: {error}") from None
        if rebuilt.built != program.built:
            raise MachineError(
                f"{lost}, and its files have changed since; run again to enter the new version"
            )

    def home_of(self, origin: Path) -> Path:
        """The folder that keeps a bot's packages and its compilers' caches, from one version to the next."""
        return cache_folder() / "homes" / _PLATFORM / sha256(bytes(origin.resolve())).hexdigest()[:16]

    async def _built_copy(self, source: Source) -> Path:
        """The folder in the cache, which is named after the hash of the bot's files."""
        assert source.origin is not None
        assert source.folder is not None
        files = await asyncio.to_thread(list_files, source.folder, source.whole)
        built = _build_folder(await asyncio.to_thread(content_hash, source.folder, files))
        home = self.home_of(source.origin)
        self.runtime.cache_user.use(built, home)
        if await asyncio.to_thread(_is_ready, built, source):
            return built
        from filelock import AsyncFileLock  # it is slow to import, and most bots are built already

        with using_the_cache(), located(f"{source.origin}: "):
            home.mkdir(parents=True, exist_ok=True)
            async with AsyncFileLock(home / "lock"):
                work = home / "work"  # always the same path, or compilers would not reuse their caches
                try:
                    return await self._build_in(work, source, files)
                finally:
                    remove(work)

    async def _build_in(self, work: Path, source: Source, files: list[str]) -> Path:
        assert source.folder is not None
        remove(work)
        await asyncio.to_thread(copy_files, source.folder, files, work / FOLDER)
        # The author may have saved a file since the folder was hashed, so it is the copy that counts.
        built = _build_folder(await asyncio.to_thread(content_hash, work / FOLDER, files))
        self.runtime.cache_user.use(built)
        if _manifest_changed(source, work / FOLDER):
            raise MachineError(f"the {MANIFEST} of {source.name} changed while it was being read; run again")
        if await asyncio.to_thread(_is_ready, built, source):
            return built
        if source.manifest.build or source.manifest.dependencies:
            self.notify(f"Building {printable(source.name)}")
        self.runtime.cache_user.has_added = True
        await self._fetch_and_build(source, work.parent, work)
        _check_build_output(work / FOLDER)
        remove(built)
        with filling(built) as draft:
            for path in work.iterdir():
                path.rename(draft / path.name)
        return built

    async def _fetch_and_build(self, source: Source, home: Path, work: Path) -> None:
        manifest, caches = source.manifest, home / "caches"
        caches.mkdir(exist_ok=True)
        variables = {
            "CARGO_BUILD_BUILD_DIR": str(caches / "cargo"),
            **home_variables(self.runtime, self.limits, caches),
        }
        writable = [work / FOLDER, caches]
        readable = []
        if manifest.dependencies:
            ecosystem = ECOSYSTEMS[manifest.dependencies]
            env = await self._fetch(ecosystem, home, work / FOLDER, source.name)
            (work / _ENV).write_text(str(env))
            if (env / "node_modules").exists():  # Node looks for it in each folder above the bot's
                _link_or_copy(env / "node_modules", work / "node_modules")
            variables |= with_env_path({**ecosystem.variables, **ecosystem.offline}, env)
            writable.append(env)
            readable.append(work)
        if manifest.build:
            variables |= manifest.env
            command, limits = expand(manifest.build), self._build_limits
            launch = Launch(command, work / FOLDER, limits, variables, tuple(readable), tuple(writable))
            try:
                await run_build(self.runtime, launch, self.build_s)
            finally:
                if manifest.dependencies and env.is_dir():
                    seal(env, hash_files=False)  # the build may have written to it

    async def _fetch(self, ecosystem: Ecosystem, home: Path, folder: Path, bot: str) -> Path:
        if not self.may_fetch:
            raise FetchError(Message("build.may_not_fetch"))
        if not (folder / ecosystem.files[0]).is_file():
            raise InputError(Message("build.no_package_list", file=ecosystem.files[0]))
        env = (
            home
            / f"env-{content_hash(folder, [name for name in ecosystem.files if (folder / name).is_file()])}"
        )
        if not await asyncio.to_thread(is_intact, env):
            fetcher = Fetcher(self.runtime, self._build_limits, self.build_s, ecosystem, bot)
            await fetcher.fetch(folder, env)
        return env

    @property
    def _build_limits(self) -> Limits:
        limits = self.limits
        return replace(
            limits, memory_mb=max(limits.memory_mb, 4096), processes=512, file_mb=max(limits.file_mb, 4096)
        )


@asynccontextmanager
async def open_builder(
    sources: Iterable[Source],
    limits: Limits,
    secrets: Iterable[Path] = (),
    build_s: int = BUILD_S,
    notify: Callable[[str], None] = lambda notice: None,
) -> AsyncIterator[Builder]:
    """The one way to build and start bots in this process. The builder's `runtime` starts them."""
    async with BotRuntime(secret_paths(sources, secrets)) as runtime:
        yield Builder(runtime, limits, build_s, notify=notify)


def secret_paths(sources: Iterable[Source], others: Iterable[Path]) -> tuple[Path, ...]:
    """What a sandbox hides from these bots: the folders and zips that they came from, and the `others`.

    Every `BotRuntime` also hides the working folder and the cache.
    """
    origins = (source.download or source.origin for source in sources)
    return tuple({path.resolve() for path in (*origins, *others) if path})


def _check_build_output(folder: Path) -> None:
    """Check that everything that the build left can be moved and copied."""
    folder.chmod(0o755)
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *files)):
            if not (path.is_symlink() or ((path.is_file() or path.is_dir()) and os.access(path, os.R_OK))):
                raise InputError(Message("build.unreadable_output", path=path.relative_to(folder)))


def _build_folder(digest: str) -> Path:
    return cache_folder() / "builds" / _PLATFORM / digest


def _is_ready(built: Path, source: Source) -> bool:
    if not is_intact(built):
        return False
    dependencies = source.manifest.dependencies
    needs_packages = dependencies and ECOSYSTEMS[dependencies].needed_to_run
    return not needs_packages or is_intact(Path((built / _ENV).read_text()))


def _manifest_changed(source: Source, copy: Path) -> bool:
    try:
        return read_manifest(copy) != source.manifest
    except InputError:
        return True


def _link_or_copy(folder: Path, link: Path) -> None:
    try:
        link.symlink_to(folder, target_is_directory=True)
    except OSError:  # Windows lets few users make links
        shutil.copytree(folder, link)
