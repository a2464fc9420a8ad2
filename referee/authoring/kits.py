"""The starter kits that `referee new` copies."""

import re
import tempfile
from functools import cache
from pathlib import Path

import referee
from referee.build.archives import zip_folder
from referee.build.content import copy_files, list_files
from referee.build.manifest import Manifest, read_manifest
from referee.game.registry import DEFAULT_GAMES, find_game
from referee.inputs.errors import InputError, located
from referee.inputs.values import fold, one_of

KIT_LANGUAGES = ("python", "javascript", "go", "cpp", "rust", "java")
_OTHER_NAMES = {"py": "python", "js": "javascript", "node": "javascript", "golang": "go", "c++": "cpp"}
_OUTSIDE_LINK = re.compile(rb"\[([^\]]*)\]\(\.\./[^)]*\)")


def copy_kit(language: str, folder: Path) -> None:
    with located("--language: "):
        name = one_of(_OTHER_NAMES.get(fold(language), language), KIT_LANGUAGES)
    kit = _kit_folder(name)
    refuse_if_used(folder)
    copy_files(kit, list_files(kit), folder)
    protos = kit.parent / "javascript"  # they are the protocol's reference, whatever the language
    copy_files(protos, [name for name in list_files(protos) if name.endswith(".proto")], folder)
    for game in DEFAULT_GAMES:
        _copy_rules(game, folder / "rules" / game)


def _copy_rules(game: str, target: Path) -> None:
    """The game's rules pages with their pictures. A link to a page that is not copied becomes plain text."""
    source = find_game(game).folder
    assert source is not None
    copy_files(source / "pages", list_files(source / "pages"), target)
    for page in target.glob("*.md"):
        page.write_bytes(_OUTSIDE_LINK.sub(rb"\1", page.read_bytes()))


def refuse_if_used(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(path.name != ".git" for path in folder.iterdir())):
        raise InputError(f"{folder}: already exists and is not empty; name a new folder")


def kit_manifests() -> dict[str, Manifest]:
    return {language: read_manifest(_kit_folder(language)) for language in KIT_LANGUAGES}


@cache
def zipped_kit(language: str) -> bytes:
    """What `referee new` writes, as a zip."""
    with tempfile.TemporaryDirectory() as folder:
        copy_kit(language, Path(folder))
        return zip_folder(Path(folder))


def _kit_folder(language: str) -> Path:
    """A wheel carries the kits inside the package, and a checkout beside it."""
    package = Path(referee.__file__).parent
    places = (package / "kits" / language, package.parent / "sample_bots" / language)
    return next(path for path in places if path.is_dir())
