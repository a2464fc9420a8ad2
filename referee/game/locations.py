"""Where the installed games' files are, so that every process that the referee starts can import them."""

import os
import site
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from referee.game.registry import GROUP, modules_of_game
from referee.inputs.errors import InputError


def with_game_folders(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment, with a `PYTHONPATH` that also leads to the games that Python would not find alone."""
    if not (folders := _import_folders()):
        return dict(environment)
    own = environment.get("PYTHONPATH", "").split(os.pathsep)
    path = os.pathsep.join(dict.fromkeys(filter(None, [*own, *map(str, folders)])))
    return {**environment, "PYTHONPATH": path}


@cache
def game_paths() -> list[Path]:
    """The files and folders that the games need. What merely lies beside them, such as a bot, is left out."""
    points = metadata.entry_points(group=GROUP)
    paths = [path for point in points for path in _paths_of(point.module.partition(".")[0])]
    folders = _import_folders()
    for point in _outside_points():
        with suppress(InputError):  # a broken game has no bots to start
            imported = (path for module in modules_of_game(point.name) for path in _paths_of(module))
            paths += [path for path in imported if path.parent in folders]
    for folder in folders:
        paths += [*folder.glob("*.dist-info"), *folder.glob("*.egg-info"), *_installed_in(folder)]
    return list(dict.fromkeys(paths))


@cache
def _outside_points() -> list[metadata.EntryPoint]:
    """The entry points that were found outside site-packages, as through `PYTHONPATH` or `sys.path`."""
    usual = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    site_folders = {Path(folder).resolve() for folder in usual}
    points = metadata.entry_points(group=GROUP)
    return [point for point in points if _folder_of(point).resolve() not in site_folders]


@cache
def _import_folders() -> list[Path]:
    """The folders that hold those games' packages and their metadata."""
    folders = []
    for point in _outside_points():
        folders += [*(path.parent for path in _paths_of(point.module.partition(".")[0])), _folder_of(point)]
    return list(dict.fromkeys(folders))


def _folder_of(point: metadata.EntryPoint) -> Path:
    assert point.dist is not None
    return Path(str(point.dist.locate_file(""))).absolute()


def _paths_of(module: str) -> list[Path]:
    """The folder or the file of a top-level module."""
    try:
        spec = find_spec(module)
    except ValueError:  # it was made in memory
        return []
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([spec.origin or ""] if spec.has_location else [])
    return [Path(place).absolute() for place in places if place]


def _installed_in(folder: Path) -> Iterator[Path]:
    """All that pip has put in a folder. After `pip install --target`, that includes a game's dependencies."""
    for distribution in metadata.distributions(path=[str(folder)]):
        if distribution.read_text("RECORD"):  # without it, `files` would list a whole project's sources
            tops = {file.parts[0] for file in distribution.files or () if not file.is_absolute()}
            yield from (folder / top for top in sorted(tops - {"..", "__pycache__"}))
