"""`referee new --new-game`: writes a small game as a package, for its maker to change."""

import keyword
import re
import unicodedata
from importlib.util import find_spec
from pathlib import Path
from string import Template

from referee.authoring.kits import TEMPLATES, refuse_if_used, write_text
from referee.game.registry import game_names
from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote

_MOST_NAME_LENGTH = 60


def start_game(folder: Path, typed_name: str | None) -> str:
    """Returns the game's name, which by default comes from the folder's."""
    refuse_if_used(folder)
    typed = folder.resolve().name if typed_name is None else typed_name
    name = _game_name(typed)
    package = _package_name(name)
    label = " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", typed)))
    fields = {"name": name, "package": package, "label": label[:1].upper() + label[1:]}
    source = TEMPLATES / "new-game"
    for file in source.rglob("*.template"):
        parts = [package if part == "package" else part for part in file.relative_to(source).parts]
        text = Template(file.read_text(encoding="utf-8")).substitute(fields)
        write_text(folder.joinpath(*parts).with_suffix(""), text)
    return name


def _game_name(typed: str) -> str:
    """It is also an entry point and a distribution, which allow few characters."""
    unaccented = unicodedata.normalize("NFKD", typed).encode("ascii", "ignore").decode()
    name = "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))
    if not 0 < len(name) <= _MOST_NAME_LENGTH:
        raise InputError(
            f"{quote(typed)} cannot name a game, which takes 1 to {_MOST_NAME_LENGTH} Latin letters or "
            "digits; give a name with --game"
        )
    if fold(name) in map(fold, game_names()):
        raise InputError(f"a game named {name} is installed already; give another name with --game")
    return name


def _package_name(game: str) -> str:
    """A name that Python can import, and that hides no other module."""
    package = game.replace("-", "_")
    if not package.isidentifier() or keyword.iskeyword(package) or package == "tests":
        return f"game_{package}"
    spec = find_spec(package)
    return f"game_{package}" if spec and spec.origin else package
