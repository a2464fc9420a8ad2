"""From the name of a bot, as a user writes it, to where that bot is."""

from dataclasses import dataclass
from pathlib import Path

from referee.bots import VERSIONS
from referee.inputs.errors import InputError
from referee.inputs.text_files import tidy_name
from referee.inputs.values import fold, quote
from referee.players.manifest import MANIFEST, NAME_LENGTH, Manifest, read_manifest


@dataclass(frozen=True)
class BuiltIn:
    name: str
    bot: str


@dataclass(frozen=True)
class Folder:
    name: str
    path: Path
    manifest: Manifest


Source = BuiltIn | Folder


def find_source(typed: str, base: Path) -> Source:
    """A built-in's name wins over a folder of the same name, which `./name` reaches."""
    if fold(typed) in VERSIONS:
        return BuiltIn(fold(typed), fold(typed))
    path = base / Path(typed.replace("\\", "/")).expanduser()
    if not typed or not path.exists():
        raise InputError(
            f"{quote(typed)} is neither a built-in ({', '.join(VERSIONS)}) nor a folder; looked for {path}"
        )
    return read_folder(path.parent if path.name == MANIFEST else path)


def read_folder(path: Path) -> Folder:
    if not (path / MANIFEST).exists():
        raise InputError(f"{path} is not a bot, which is a folder with a {MANIFEST}")
    manifest = read_manifest(path)
    return Folder(manifest.name or tidy_name(path.resolve().name)[:NAME_LENGTH], path, manifest)
