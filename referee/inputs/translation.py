"""Translates the referee's English messages for a page, such as a fault's detail or a build's error.

Stored results hold those messages only as English text, so the text itself is looked up. A catalogue, in
`translations/LANGUAGE.toml`, maps each sentence to its translation, and its first lines give its format.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from referee.translations.catalogue import LANGUAGES
from referee.translations.message import Message
from referee.translations.message import translate as translate_message

_FIELD = re.compile(r"\{(\w+)\}")
_MESSAGE = "message"
_LONGEST_LINE = 10_000
_MOST_LEVELS = 7
"""How many entries may lie one inside another. It bounds the work on any line."""
_BEFORE_OUTPUT = ("the build failed: it ", "fetching its dependencies failed: it ", "it cannot start: it ")
"""The lines that follow one of these were written by the bot or its compiler."""
_SPACE_AT_PUNCTUATION = re.compile(" (?=[:;?»])|(?<=«) ")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3})")
_NO_BREAK_SPACE = "\xa0"


@dataclass(frozen=True)
class _Entry:
    """An English sentence, as its fields and the fixed texts around them, with its translation."""

    texts: list[str]
    fields: list[str]
    translation: str

    def values_in(self, line: str) -> dict[str, str] | None:
        """The fields' values if the line fits. A value ends where the next fixed text first occurs."""
        if not self.fields:
            return {} if line == self.texts[0] else None
        first, *between, last = self.texts
        if not (line.startswith(first) and line.endswith(last)):
            return None
        rest, values = line[len(first) : len(line) - len(last)], []
        for text, next_field in zip(between, self.fields[1:], strict=True):
            # A count holds no words, so it follows the text's last occurrence.
            value, found, rest = rest.rpartition(text) if next_field == "count" else rest.partition(text)
            if not found:
                return None
            values.append(value)
        values.append(rest)
        if not first and ": " in values[0] and not values[0].startswith('"'):
            return None  # the line begins with a prefix, which is for another entry to translate
        return dict(zip(self.fields, values, strict=True))

    def fill(self, values: dict[str, str]) -> str:
        return _FIELD.sub(lambda field: values[field[1]], self.translation)


def translate(message: str, language: str) -> str:
    """The message in that language, line by line. A bot's output, and any unknown line, stay as they are."""
    if language == "en" or language not in LANGUAGES:
        return message
    if isinstance(message, Message) and not message.code.startswith("general."):
        return translate_message(message, language)
    lines = message.split("\n")
    for number, line in enumerate(lines):
        if len(line) <= _LONGEST_LINE:
            lines[number] = _look_up(line, language, _MESSAGE, _MOST_LEVELS) or line
        if any(sign in line for sign in _BEFORE_OUTPUT):
            break
    return "\n".join(lines)


@lru_cache(maxsize=1024)
def _look_up(text: str, language: str, table: str, levels: int) -> str | None:
    for entry in _catalogue(language)[table] if levels else ():
        if (values := entry.values_in(text)) is None:
            continue
        translated = {
            name: done
            for name, value in values.items()
            if (done := _translate_field(name, value, language, levels - 1)) is not None
        }
        if len(translated) == len(values):
            return entry.fill(translated)
    return None


def _translate_field(name: str, value: str, language: str, levels: int) -> str | None:
    """None if the field must hold a known message and does not."""
    if name.endswith(_MESSAGE):
        return _look_up(value, language, _MESSAGE, levels)
    if name in _catalogue(language):
        return _look_up(value, language, name, levels) or value
    return _THOUSANDS_COMMA.sub(_NO_BREAK_SPACE, value) if name.endswith("count") else value


@cache
def _catalogue(language: str) -> dict[str, list[_Entry]]:
    path = Path(__file__).with_name("translations") / f"{language}.toml"
    top: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8"))
    tables = {name: top.pop(name) for name in list(top) if isinstance(top[name], dict)}
    return {name: _entries(table) for name, table in {_MESSAGE: top, **tables}.items()}


def _entries(table: dict[str, str]) -> list[_Entry]:
    """The best fit comes first: an entry that ends with fixed text, or begins with it, or has the most."""
    entries = []
    for english, translation in table.items():
        pieces = _FIELD.split(english)
        entries.append(
            _Entry(pieces[::2], pieces[1::2], _SPACE_AT_PUNCTUATION.sub(_NO_BREAK_SPACE, translation))
        )
    return sorted(
        entries, key=lambda entry: (not entry.texts[-1], not entry.texts[0], -sum(map(len, entry.texts)))
    )
