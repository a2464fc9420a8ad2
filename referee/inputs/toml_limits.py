"""Limits on the shape of TOML text.

They are checked before it is parsed, because the parser's memory grows with the square of a key's length.
"""

import re

from referee.inputs.errors import InputError

MOST_DEPTH = 16
MOST_ITEMS = 30_000
MOST_WORD_LENGTH = 1000
MOST_TEXT_LENGTH = 200_000

# A closing quote is optional, so that text which lacks one is scanned only once. The parser reports it.
_TOKEN = re.compile(
    r"""
      (?P<text>
          "{3} (?:[^"\\]++ | \\. | "(?!""))*+ "{0,5}
        | '{3} (?:[^']++ | '(?!''))*+ '{0,5}
        | " (?:[^"\\\n]++ | \\.)*+ "?
        | ' [^'\n]*+ '?
      )
    | (?P<line_end> (?:\#[^\n]*+ | \n\s*+)++ )
    | (?P<mark> [][{}=,.] )
    | (?P<word> [^][{}=,.\s"'\#]++ )
    """,
    re.VERBOSE | re.DOTALL,
)


def check_toml_limits(text: str) -> None:
    """Raises `InputError` if the text is nested too deeply, or holds too many items or too long a one."""
    brackets = dots = items = 0
    for token in _TOKEN.finditer(text):
        kind, spelling = token.lastgroup, token[0]
        if spelling == ".":
            dots += 1
        elif kind in ("mark", "line_end"):
            dots = 0
        if spelling in ("[", "{"):
            brackets += 1
        elif spelling in ("]", "}"):
            brackets = max(brackets - 1, 0)
        if kind != "line_end" and spelling not in ("=", ",", ".", "]", "}"):
            items += 1
        if problem := _problem(kind, len(spelling), max(brackets, dots), items):
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"line {line}: {problem}")


def _problem(kind: str | None, length: int, depth: int, items: int) -> str | None:
    if depth > MOST_DEPTH:
        return f"is nested too deeply; the limit is {MOST_DEPTH} levels of brackets, or dots in a key"
    if items > MOST_ITEMS:
        return f"there are more than the limit of {MOST_ITEMS:,} keys and values"
    if kind == "word" and length > MOST_WORD_LENGTH:
        return f"a key or a number is longer than the limit of {MOST_WORD_LENGTH:,} characters"
    if kind == "text" and length > MOST_TEXT_LENGTH:
        return f"a text is longer than the limit of {MOST_TEXT_LENGTH:,} characters"
    return None
