"""Restores what a bot's files lose on their way here: executable bits, and the spelling of their names.

A repair changes the bot's hash, so it is made only where the bot's own text shows that it is needed.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from referee.build.manifest import MANIFEST, read_manifest
from referee.inputs.errors import InputError

_SCRIPT_START, _BINARY_START = b"#!", b"\x7fELF"
_NOT_CODE = (".md", ".txt", ".rst", ".html")
_MOST_CODE_FILES = 100
_MOST_CODE_BYTES = 1 << 16
_STARTED_BY_PATH = re.compile(r"\./(?:[\w.-]+/){0,8}([\w.-]+)")


def is_program(path: Path) -> bool:
    return _start_of(path).startswith((_SCRIPT_START, _BINARY_START))


def programs_without_bits(folder: Path, files: Sequence[str]) -> list[str]:
    """The programs that the bot starts, but that are not executable."""
    programs = [
        name for name in files if not (folder / name).stat().st_mode & 0o100 and is_program(folder / name)
    ]
    if not programs:
        return []
    started = set()
    for name, text in code_texts(folder, files):
        if PurePosixPath(name).name != MANIFEST:
            started.update(set(_STARTED_BY_PATH.findall(text)) - {PurePosixPath(name).name})
    if manifests := [name for name in files if PurePosixPath(name).name == MANIFEST]:
        started.update(_commands((folder / min(manifests, key=len)).parent))
    return [
        name
        for name in programs
        if PurePosixPath(name).name in started
        or (_start_of(folder / name) == _BINARY_START and ".so" not in name)
    ]


def restore_executable_bits(folder: Path, files: Sequence[str]) -> None:
    """Windows has no executable bits, and Moodle and Canvas keep none."""
    for name in programs_without_bits(folder, files):
        (folder / name).chmod(0o755)


def restore_accents(folder: Path, files: Sequence[str]) -> None:
    """macOS stores `é` as two code points. Elsewhere, code that spells it as one would not find the file."""
    if not (split := [name for name in files if not unicodedata.is_normalized("NFC", name)]):
        return
    words = {
        word
        for _, text in code_texts(folder, files)
        for word in re.findall(r"\w+", text)
        if not word.isascii()
    }
    paths = {path for name in split for path in (folder / name, *(folder / up for up in Path(name).parents))}
    for path in sorted(paths - {folder}, reverse=True):  # a folder comes after its files
        joined = path.with_name(unicodedata.normalize("NFC", path.name))
        if words.intersection(re.findall(r"\w+", joined.name)) and not joined.exists():
            path.rename(joined)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(_BINARY_START))


def _commands(folder: Path) -> Iterator[str]:
    """The names of the programs that the manifest starts."""
    with suppress(InputError):  # a faulty manifest is reported when the bot is entered
        manifest = read_manifest(folder)
        for command in filter(None, (manifest.run, manifest.build)):
            yield PurePosixPath(command[0]).name
            if "-c" in command:  # as in sh -c "./engine 2>log"
                yield from _STARTED_BY_PATH.findall(command[-1])


def code_texts(folder: Path, files: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The names and the starts of the files nearest the top that may be code."""
    names = sorted(sorted(files), key=lambda name: name.count("/"))
    for name in [name for name in names if not name.lower().endswith(_NOT_CODE)][:_MOST_CODE_FILES]:
        with (folder / name).open("rb") as file:
            if b"\0" not in (start := file.read(_MOST_CODE_BYTES)):
                yield name, start.decode(errors="replace")
