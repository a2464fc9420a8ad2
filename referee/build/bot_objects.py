"""Turns an SDK `Bot` that lives in this process, as in a notebook, into a bot's folder in the cache.

From there on it is a bot like any other: it has its own process, clock and sandbox, and the hash of its files
is its identity. Those files hold its state and all of its author's code, so any edit makes it a new bot.
"""

import inspect
import io
import os
import random
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from enum import Enum
from functools import cached_property, lru_cache
from hashlib import sha256
from operator import attrgetter
from pathlib import Path
from types import ModuleType, NoneType
from typing import Any

import cloudpickle
import rtoml

import referee
from referee.build.cache import filling, is_intact
from referee.build.manifest import MANIFEST, NAME_LENGTH, Manifest
from referee.build.unpacked import unpacked_folder
from referee.game.locations import game_paths
from referee.inputs.config_files import validate
from referee.inputs.errors import InputError, located
from referee.sdk import Bot

_CachedFunction: Any = type(lru_cache(print))
_SHARED_GENERATOR = attrgetter("choice.__self__")(random)
_PLAIN_ITEMS = (str, bytes, int, float, tuple, Enum, NoneType)
_PICKLE = "bot.pickle"
_SCRIPT = f'''"""Plays the object that was given to referee.api."""

import pickle


class Unpickler(pickle.Unpickler):
    def persistent_load(self, rebuilt_set):
        return rebuilt_set


with open("{_PICKLE}", "rb") as file:
    bot = Unpickler(file).load()
bot.run()
'''


def name_of_object(bot: Bot | type[Bot]) -> str:
    """The name in its `manifest`, or else that of its class."""
    bot_class = bot if isinstance(bot, type) else type(bot)
    return str(_own_keys(bot).get("name") or bot_class.__name__[:NAME_LENGTH])


def folder_of_object(bot: Bot | type[Bot], name: str) -> Path:
    """A class is called here, so that any files that it loads become part of the bot."""
    with located(f"{name}: "):
        instance = _instance_of(bot) if isinstance(bot, type) else bot
        fixed = {"name": name, "run": "{python} bot.py", "transport": "stdio"}
        keys = {"games": "*", **_own_keys(instance), **fixed}
        with located("manifest: "):
            manifest = validate(Manifest, keys).model_dump(mode="json", exclude_unset=True, exclude_none=True)
        files = {
            MANIFEST: rtoml.dumps(manifest).encode(),
            "bot.py": _SCRIPT.encode(),
            _PICKLE: _pickled(instance),
            "installed.txt": _installed_code_hashes(type(instance)).encode(),
        }
    folder = unpacked_folder(b"\0".join([b"object", *files.values()]))
    if not is_intact(folder):
        with filling(folder) as draft:
            for file_name, content in files.items():
                (draft / file_name).write_bytes(content)
    return folder


def _own_keys(bot: Bot | type[Bot]) -> Mapping[str, Any]:
    keys = getattr(bot, "manifest", {})
    return keys if isinstance(keys, Mapping) else {}


def _instance_of(bot_class: type[Bot]) -> Bot:
    if inspect.isabstract(bot_class):
        raise InputError(f"needs a method {min(bot_class.__abstractmethods__)}()")
    try:
        inspect.signature(bot_class).bind()
    except TypeError as error:
        raise InputError(
            f"{error}; give an object, as in {bot_class.__name__}(…), and not the class"
        ) from None
    return bot_class()


def _installed_code_hashes(bot_class: type[Bot]) -> str:
    """A pickle only names a class from an installed package. This makes an edit there a new bot too."""
    hashes: list[str] = []
    installed = _installed_folders()
    packages = {base.__module__.partition(".")[0] for base in bot_class.__mro__ if issubclass(base, Bot)}
    for name in sorted(packages - {"referee", "__main__"}):
        if not _is_own(name, sys.modules.get(name), installed):
            hashes += [sha256(file.read_bytes()).hexdigest() for file in _source_files(sys.modules.get(name))]
    return "\n".join(hashes)


def _source_files(package: object) -> list[Path]:
    if folders := getattr(package, "__path__", None):
        return sorted(file for folder in folders for file in Path(folder).rglob("*.py"))
    file = Path(getattr(package, "__file__", None) or "")
    return [file] if file.is_file() else []


class _SortedSet:
    """Pickles a set in a fixed order. The order of a set of texts differs from one process to the next."""

    def __init__(self, items: Set[object]) -> None:
        self._items = items

    def __reduce__(self) -> tuple[type, tuple[list[object]]]:
        return type(self._items), (sorted(self._items, key=repr),)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Adds functools' caches, which bots often use, and gives the same bytes when a script is run again."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._sets: dict[int, _SortedSet] = {}  # so that a set that is held twice stays one set

    def persistent_id(self, value: Any) -> _SortedSet | None:
        """This is the only hook that pickle calls for a set."""
        if type(value) in (set, frozenset) and all(isinstance(item, _PLAIN_ITEMS) for item in value):
            return self._sets.setdefault(id(value), _SortedSet(value))
        return None

    def reducer_override(self, value: Any) -> Any:
        if value is _SHARED_GENERATOR:  # after `from random import choice`; its state is new in every process
            return attrgetter("choice.__self__"), (random,)
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, _CachedFunction) and _is_copied(value.__module__):
            parameters = value.cache_parameters()
            return lambda function: lru_cache(**parameters)(function), (value.__wrapped__,)
        reduced = super().reducer_override(value)
        if not (isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) > 2):
            return reduced
        # cloudpickle gives each class a random id, which matters only if a process loads the class twice.
        rebuild, (*arguments, _random_id, extra), *state = reduced
        return rebuild, (*arguments, None, extra), *state


def _is_copied(module: str) -> bool:
    return module == "__main__" or module in cloudpickle.list_registry_pickle_by_value()


def _pickled(bot: Bot) -> bytes:
    file = io.BytesIO()
    try:
        with _copying_own_modules():
            _Pickler(file).dump(bot)
    except Exception as error:  # each object that it holds may refuse in its own way
        raise InputError(
            f"cannot be copied to a process of its own: {error}. Open files, locks and connections in "
            "on_match_start, and keep none in the bot or in the globals that it uses"
        ) from None
    return file.getvalue()


@contextmanager
def _copying_own_modules() -> Iterator[None]:
    """A pickle would otherwise only name them. Its hash would miss an edit, and a sandbox hides them."""
    installed = _installed_folders()
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if name not in already and _is_own(name, module, installed)
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _installed_folders() -> tuple[str, ...]:
    """Where the modules are that every bot can import."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    paths = [*map(Path, folders), Path(referee.__file__).parent, *game_paths()]
    return tuple(f"{form}{os.sep}" for path in paths for form in (path, path.resolve()))


def _is_own(name: str, module: object, installed: tuple[str, ...]) -> bool:
    names = vars(module) if type(module) is ModuleType else {}
    if names.get("__name__") != name:
        return False
    # A folder of modules that has no `__init__.py` has only a path.
    place = names.get("__file__") or next(iter(names.get("__path__", ())), None)
    if not isinstance(place, str) or f"{place}{os.sep}".startswith(installed):
        return False
    return not f"{Path(place).resolve()}{os.sep}".startswith(installed)
