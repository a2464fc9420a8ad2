"""The texts of the site's pages, in each language."""

import tomllib
from functools import cache
from pathlib import Path

from referee.game.contract import Json
from referee.game.registry import find_game

_FOLDER = Path(__file__).with_name("translations")


@cache
def translations(game: str, language: str) -> Json:
    """The site's texts in that language, with the game's own merged into each table."""
    words: Json = {}
    for path in sorted((_FOLDER / language).glob("*.toml")):
        words |= tomllib.loads(path.read_text(encoding="utf-8"))
    for key, own in find_game(game).translations(language).items():
        words[key] = words.get(key, {}) | own if isinstance(own, dict) else own
    return words
