"""The texts of a game's pages."""

from functools import cache

from referee.game.registry import find_game
from referee.translations.catalogue import PAGES, Catalogue, merged, read_catalogue


@cache
def translations(game: str, language: str) -> Catalogue:
    """The pages' texts in that language, with the game's own merged into each table."""
    return merged(read_catalogue(PAGES, language), find_game(game).translations(language))


def label_of(words: Catalogue, table: str, name: str) -> str:
    """What a table of the game's calls one of its names, such as a mode or a role."""
    return str(words.get(table, {}).get(name, name.replace("_", " ").capitalize()))
