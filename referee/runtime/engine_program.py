"""Completes the program of an engine, whose binary and files may lie outside the cache."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from referee.build.engine_files import by_content, installed_program, is_own_folder, paths_in
from referee.build.parameters import Parameter
from referee.build.sources import Source
from referee.runtime.program import FOLDER, Program, expand


@dataclass(frozen=True)
class Engine:
    """The `details` of an engine's program."""

    options: Mapping[str, str]
    parameters: Mapping[str, Parameter]
    """The options that its manifest lets a variant or a tuning run change."""
    visible: tuple[Path, ...]
    """What its sandbox shows, besides the system and any built copy."""
    folder: Path | None
    """The folder to start it in, if it has no built copy."""
    binary: Path | None
    """Its program, if that is part of its identity and is not in the cache."""
    binary_stamp: object

    @property
    def has_changed(self) -> bool:
        return _stamp(self.binary) != self.binary_stamp


def engine_program(program: Program, source: Source) -> Program:
    """The program with its `Engine`, and with a hash that covers its binary and the files that it names."""
    first, *arguments = program.command
    first = installed_program(first) or first if Path(first).name == first else first
    binary = _outside_binary(expand([first])[0], arguments, program.built)
    in_command = paths_in(_typed_command(source))
    folders = [path.parent for path in in_command if path.is_file() and is_own_folder(path.parent)]
    visible = [path for path in named_paths(source) if path.is_file() or is_own_folder(path)]
    engine = Engine(
        {**source.manifest.option, **source.options},
        source.manifest.parameters,
        (*visible, *folders),
        None if program.built else next(iter(folders), None),
        binary,
        _stamp(binary),
    )
    content = [
        by_content(str(binary)) if binary else "",
        [by_content(word) for word in (source.args if program.built else arguments)],
        {name.lower(): by_content(value) for name, value in source.options.items()},
        source.env,
        source.changed_parameters,
    ]
    identity = program.identity
    if any(content):
        own_files = identity.hash.partition("+")[0]
        digest = sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
        identity = identity._replace(hash=f"{own_files}+{digest}")
    return replace(program, identity=identity, command=(first, *arguments), details=engine)


def named_paths(source: Source) -> list[Path]:
    """The files and folders that the user has named for an engine, which its sandbox will show."""
    return paths_in((*_typed_command(source), *source.options.values()))


def _typed_command(source: Source) -> tuple[str, ...]:
    """A folder's manifest may be a stranger's, so only what the user typed can bring a file into view."""
    return (*source.manifest.run, *source.args) if source.kind else source.args


def _outside_binary(first: str, arguments: list[str], built: Path | None) -> Path | None:
    """None if the command runs a file of the bot's folder. Its interpreter is no part of it."""
    relative_words = [word for word in (first, *arguments) if not Path(word).is_absolute()]
    if built and any(os.path.isfile(built / FOLDER / word) for word in relative_words):  # noqa: PTH113
        return None
    found = shutil.which(first)
    return Path(found).absolute() if found else None


def _stamp(binary: Path | None) -> object:
    if binary is None or not binary.is_file():
        return None
    status = binary.stat()
    return status.st_size, status.st_mtime_ns
