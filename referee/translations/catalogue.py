"""Reads catalogues: TOML files that give a text for each key. Pages, messages and games each have one."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "fr")
"""The languages that pages can be shown in."""

PAGES = Path(__file__).with_name("pages")
MESSAGES = Path(__file__).with_name("messages")

Catalogue = dict[str, Any]


@cache
def read_catalogue(folder: Path, language: str) -> Catalogue:
    """The texts in the folder's `LANGUAGE.toml` or `LANGUAGE/*.toml`. English stands in for any that lack."""
    texts = {} if language == "en" else read_catalogue(folder, "en")
    if language in LANGUAGES:
        for path in (*folder.glob(f"{language}.toml"), *sorted(folder.glob(f"{language}/*.toml"))):
            texts = merged(texts, tomllib.loads(path.read_text(encoding="utf-8")))
    return texts


def merged(first: Catalogue, second: Catalogue) -> Catalogue:
    """The texts of both, table by table. Where both have a text, it is the second's."""
    both = first | second
    for key in first.keys() & second.keys():
        if isinstance(first[key], dict) and isinstance(second[key], dict):
            both[key] = merged(first[key], second[key])
    return both
