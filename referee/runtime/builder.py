"""Copies a bot into the cache and builds it there. The same files are built only once."""

import asyncio
import json
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from filelock import AsyncFileLock

from referee.build.cache import cache_folder, filling, remove
from referee.build.content import content_hash, copy_files, list_files
from referee.build.dependencies import ECOSYSTEMS, Ecosystem, network_settings
from referee.build.sources import Source
from referee.inputs.errors import InputError, located
from referee.inputs.text import printable
from referee.match.limits import Limits
from referee.match.scheduled import BotId
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.process import Process
from referee.runtime.program import FOLDER, Program, expand, why_it_cannot_run
from referee.runtime.sandbox.portable import Launch

BUILD_S = 600
_PLATFORM = f"{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
_ENV = "env"


class FetchError(InputError):
    """The error raised when a bot's dependencies could not be fetched."""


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
        """Raises `InputError` if the bot is at fault."""
        manifest = source.manifest
        digest, built, readable, variables = source.version, None, [], {}
        if source.folder is not None:
            files = await asyncio.to_thread(list_files, source.folder, source.whole)
            digest = await asyncio.to_thread(content_hash, source.folder, files)
            built = cache_folder() / "builds" / _PLATFORM / digest
            with located(f"{source.origin}: "):
                await self._ensure_built(source, files, built)
            readable.append(built)
            if manifest.dependencies and (ecosystem := ECOSYSTEMS[manifest.dependencies]).needed_to_run:
                readable.append(env := Path((built / _ENV).read_text()))
                variables = _with_env_path(ecosystem.offline, env)
        if source.args or source.env:
            digest += (
                "+" + sha256(json.dumps([source.args, source.env], sort_keys=True).encode()).hexdigest()[:16]
            )
        return Program(
            BotId(source.name, digest),
            (*manifest.run, *source.args),
            manifest.transport,
            {**variables, **manifest.env, **source.env},
            built,
            tuple(readable),
        )

    async def _ensure_built(self, source: Source, files: list[str], built: Path) -> None:
        assert source.origin is not None
        assert source.folder is not None
        if _is_ready(built):
            return
        # Each bot has its own home folder, which keeps its compilers' caches from one version to the next.
        home = cache_folder() / "homes" / _PLATFORM / sha256(bytes(source.origin.resolve())).hexdigest()[:16]
        home.mkdir(parents=True, exist_ok=True)
        async with AsyncFileLock(home / "lock"):
            if _is_ready(built):
                return
            if source.manifest.build or source.manifest.dependencies:
                self.notify(f"Building {printable(source.name)}")
            remove(built)
            # The path is always the same, or compilers would not reuse their caches.
            work = home / "work"
            remove(work)
            await asyncio.to_thread(copy_files, source.folder, files, work / FOLDER)
            await self._fetch_and_build(source, home, work)
            _check_build_output(work / FOLDER)
            with filling(built) as draft:
                for path in work.iterdir():
                    path.rename(draft / path.name)

    async def _fetch_and_build(self, source: Source, home: Path, work: Path) -> None:
        manifest, caches = source.manifest, home / "caches"
        caches.mkdir(exist_ok=True)
        variables = {"CARGO_BUILD_BUILD_DIR": str(caches / "cargo"), **self._home_variables(caches)}
        writable = [work / FOLDER, caches]
        readable = []
        if manifest.dependencies:
            ecosystem = ECOSYSTEMS[manifest.dependencies]
            env = await self._fetch(ecosystem, home, work / FOLDER)
            (work / _ENV).write_text(str(env))
            if (env / "node_modules").exists():  # Node looks for it in each folder above the bot's
                _link_or_copy(env / "node_modules", work / "node_modules")
            variables |= _with_env_path({**ecosystem.variables, **ecosystem.offline}, env)
            writable.append(env)
            readable.append(work)
        if manifest.build:
            launch = Launch(
                expand(manifest.build), work / FOLDER, self._build_limits, {**variables, **manifest.env}
            )
            await self._run("the build", replace(launch, readable=tuple(readable), writable=tuple(writable)))

    async def _fetch(self, ecosystem: Ecosystem, home: Path, folder: Path) -> Path:
        if not self.may_fetch:
            raise InputError(
                "dependencies: the organiser does not allow fetching them; ship them in the folder"
            )
        if not (folder / ecosystem.files[0]).is_file():
            raise InputError(f"dependencies: the folder has no {ecosystem.files[0]}")
        env = (
            home
            / f"env-{content_hash(folder, [name for name in ecosystem.files if (folder / name).is_file()])}"
        )
        if not env.exists():
            with filling(env) as draft, tempfile.TemporaryDirectory(dir=self.runtime.folder) as settings:
                ecosystem.prepare(folder, draft)
                variables, readable = network_settings(Path(settings))
                variables |= self._home_variables(Path(settings)) | _with_env_path(ecosystem.variables, draft)
                command = expand(word.replace("{env}", str(draft)) for word in ecosystem.fetch)
                writable = (folder, draft, Path(settings))
                launch = Launch(
                    command, folder, self._build_limits, variables, tuple(readable), writable, network=True
                )
                try:
                    await self._run("fetching its dependencies", launch)
                except InputError as error:
                    raise FetchError(*error.problems) from None
        return env

    def _home_variables(self, home: Path) -> dict[str, str]:
        """Outside a sandbox the real home is kept, since toolchains find themselves by it."""
        return {"HOME": str(home)} if self.runtime.sandboxes(self.limits) else {}

    @property
    def _build_limits(self) -> Limits:
        limits = self.limits
        return replace(
            limits, memory_mb=max(limits.memory_mb, 4096), processes=512, file_mb=max(limits.file_mb, 4096)
        )

    async def _run(self, what: str, launch: Launch) -> None:
        if problem := why_it_cannot_run(launch.command[0], launch.folder):
            raise InputError(f"{what} failed: {problem.detail}")
        process = Process(self.runtime, launch)
        try:
            await process.start()
        except OSError as error:
            raise InputError(f"{what} failed: cannot run {launch.command[0]}: {error.strerror}") from None
        try:
            process.stdin.close()
            finished = await process.wait(self.build_s)
        finally:
            await process.stop(0)
        if not finished or process.status:
            cause = process.how_it_ended().detail if finished else f"took more than {self.build_s} s"
            cause = process.exceeded_limit.detail if process.exceeded_limit else cause
            raise InputError(f"{what} failed: it {cause}\n{process.log.tail}".strip())


def origins(sources: Iterable[Source]) -> list[Path]:
    return [source.origin for source in sources if source.origin]


def _check_build_output(folder: Path) -> None:
    """Check that everything that the build left can be moved and copied."""
    folder.chmod(0o755)
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *files)):
            if not (path.is_symlink() or ((path.is_file() or path.is_dir()) and os.access(path, os.R_OK))):
                raise InputError(
                    f"the build left {path.relative_to(folder)}, which is no readable file or folder"
                )


def _is_ready(built: Path) -> bool:
    return Path((built / _ENV).read_text()).exists() if (built / _ENV).exists() else built.exists()


def _with_env_path(variables: Mapping[str, str], env: Path) -> dict[str, str]:
    return {key: value.replace("{env}", str(env)) for key, value in variables.items()}


def _link_or_copy(folder: Path, link: Path) -> None:
    try:
        link.symlink_to(folder, target_is_directory=True)
    except OSError:  # Windows lets few users make links
        shutil.copytree(folder, link)
