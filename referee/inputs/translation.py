"""Translates the referee's English messages for a page, such as a fault's detail or a build's error.

Stored results hold those messages only as English text, so the text itself is looked up. A catalogue, in
`translations/LANGUAGE.toml`, maps each sentence to its translation. Names in braces are the parts that vary.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

_FIELD = re.compile(r"\{(\w+)\}")
_LONGEST_LINE = 1000


def translate(message: str, language: str) -> str:
    """The message in that language, line by line. A line that the catalogue does not have stays as it is."""
    if language == "en":
        return message
    return "\n".join(_translate_line(line, language) for line in message.split("\n"))


@lru_cache(maxsize=4096)
def _translate_line(line: str, language: str) -> str:
    """A part whose name ends in `message` is itself translated."""
    if len(line) <= _LONGEST_LINE:
        for pattern, translation in _catalogue(language):
            if found := pattern.fullmatch(line):
                parts = {
                    name: _translate_line(part, language) if name.endswith("message") else part
                    for name, part in found.groupdict().items()
                }
                return _FIELD.sub(lambda field: parts[field[1]], translation)  # noqa: B023
    return line


@cache
def _catalogue(language: str) -> list[tuple[re.Pattern[str], str]]:
    """The sentences with the most fixed text come first, since they fit a message best."""
    path = Path(__file__).with_name("translations") / f"{language}.toml"
    sentences = tomllib.loads(path.read_text(encoding="utf-8"))
    in_order = sorted(sentences, key=lambda english: -len(_FIELD.sub("", english)))
    return [(_pattern(english), sentences[english]) for english in in_order]


def _pattern(english: str) -> re.Pattern[str]:
    pieces = _FIELD.split(english)
    return re.compile(
        "".join(f"(?P<{piece}>.*?)" if n % 2 else re.escape(piece) for n, piece in enumerate(pieces))
    )
