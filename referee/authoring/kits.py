"""The starter kits that `referee new` copies.

Each plays Épervier and Stratégie. For any other game it keeps its build and its connection, and the file that
chooses the moves comes from `templates/any-game`.
"""

import json
import re
import tempfile
from functools import cache
from pathlib import Path
from string import Template
from typing import NamedTuple

import referee
from referee.build.archives import zip_folder
from referee.build.built_ins import bots_that_play
from referee.build.content import copy_files, list_files
from referee.build.manifest import MANIFEST, Manifest, read_manifest
from referee.game.plugin import Game
from referee.game.registry import DEFAULT_GAMES, find_game
from referee.inputs.errors import InputError, located
from referee.inputs.values import fold, one_of
from referee.translations.catalogue import LANGUAGES

TEMPLATES = Path(__file__).with_name("templates")


class _Kit(NamedTuple):
    """One language's kit."""

    label: str
    main_file: str
    epervier_files: tuple[str, ...] = ()
    """Those that a kit for another game leaves out."""


_KITS = {
    "python": _Kit("Python", "bot.py"),
    "javascript": _Kit("JavaScript", "bot.js"),
    "go": _Kit("Go", "bot.go"),
    "cpp": _Kit("C++", "bot.cpp", ("cases.hpp", "epervier.hpp", "reading.hpp")),
    "rust": _Kit("Rust", "src/main.rs", ("src/cases.rs", "src/epervier.rs", "src/protocol.rs")),
    "java": _Kit("Java", "Bot.java"),
}
KIT_LANGUAGES = tuple(_KITS)
_OTHER_NAMES = {"py": "python", "js": "javascript", "node": "javascript", "golang": "go", "c++": "cpp"}
_OUTSIDE_LINK = re.compile(r"\[([^\]]*)\]\(\.\./[^)]*\)")
_LINKED_FILE = re.compile(r"\]\((?:\./)?([^)#\s]+)")


def copy_kit(language: str, folder: Path, game: str = DEFAULT_GAMES[0]) -> None:
    with located("--language: "):
        name = one_of(_OTHER_NAMES.get(fold(language), language), KIT_LANGUAGES)
    with located("--game: "):
        played = find_game(game)
    refuse_if_used(folder)
    kit = _kit_folder(name)
    if played.name in DEFAULT_GAMES:
        copy_files(kit, list_files(kit), folder)
        for default in DEFAULT_GAMES:
            _write_rules(find_game(default), folder / "rules" / default)
    else:
        _copy_for_game(name, played, folder)
        _write_rules(played, folder / "rules")
    protos = kit.parent / "javascript"  # they are the protocol's reference, whatever the language
    copy_files(protos, [name for name in list_files(protos) if name.endswith(".proto")], folder)


def first_match(game: str, bot: str) -> str:
    """The words after `referee match` that seat the bot against built-in ones."""
    rules = find_game(game).rules.configure({})
    able = bots_that_play(rules)
    opponent = next(name for name in ("greedy", "search", "random") if name in able)
    return " ".join([rules.name, bot, *[opponent] * (rules.seats - 1)])


def _copy_for_game(language: str, game: Game, folder: Path) -> None:
    kit, source = _KITS[language], _kit_folder(language)
    replaced = {kit.main_file, "README.md", MANIFEST, *kit.epervier_files}
    readme = Template((TEMPLATES / "any-game/README.md").read_text(encoding="utf-8")).substitute(
        label=game.label,
        language=kit.label,
        game=game.name,
        first_match=first_match(game.name, "."),
        main_file=kit.main_file,
    )
    how_to_run, _, _ = (source / MANIFEST).read_text(encoding="utf-8").partition("\n[parameters]")
    copy_files(source, [name for name in list_files(source) if name not in replaced], folder)
    copy_files(TEMPLATES / "any-game" / language, [kit.main_file], folder)
    write_text(folder / "README.md", readme)
    write_text(folder / MANIFEST, f"{how_to_run}games = [{json.dumps(game.name, ensure_ascii=False)}]\n")


def _write_rules(game: Game, target: Path) -> None:
    """The game's rules pages with their pictures. A link to a page that is not copied becomes plain text."""
    pages = {language: game.rules_page(language) for language in LANGUAGES}
    for language, page in pages.items():
        if language == "en" or page != pages["en"]:
            write_text(target / f"rules.{language}.md", _OUTSIDE_LINK.sub(r"\1", page))
    if game.folder and (source := game.folder / "pages").is_dir():
        linked = {name for page in pages.values() for name in _LINKED_FILE.findall(page)}
        missing = {name for name in linked.intersection(list_files(source)) if not (target / name).exists()}
        copy_files(source, sorted(missing), target)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def refuse_if_used(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(path.name != ".git" for path in folder.iterdir())):
        raise InputError(f"{folder}: already exists and is not empty; name a new folder")


def kit_manifests() -> dict[str, Manifest]:
    return {language: read_manifest(_kit_folder(language)) for language in KIT_LANGUAGES}


@cache
def zipped_kit(language: str, game: str) -> bytes:
    """What `referee new` writes, as a zip."""
    with tempfile.TemporaryDirectory() as folder:
        copy_kit(language, Path(folder), game)
        return zip_folder(Path(folder))


def _kit_folder(language: str) -> Path:
    """A wheel carries the kits inside the package, and a checkout beside it."""
    package = Path(referee.__file__).parent
    places = (package / "kits" / language, package.parent / "sample_bots" / language)
    return next(path for path in places if path.is_dir())
