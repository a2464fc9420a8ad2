"""Formats text for messages, and escapes the control characters in text that is not trusted."""

import re
from collections.abc import Iterable
from itertools import islice

# Control characters, characters that change the direction of writing, and those that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")

Cell = str | float | None


def printable(text: str, keep: str = "") -> str:
    """The text with each unprintable character escaped, as in `\\x1b`, except those in `keep`."""
    if text.isprintable():  # most are, and this test is far quicker
        return text
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return printable(text.replace("\r\n", "\n"), keep="\n\t")


def csv_cell(cell: Cell) -> Cell:
    """A spreadsheet would run `=1+1`, and shows `'=1+1` as text."""
    if not isinstance(cell, str) or _NEGATIVE_NUMBER.fullmatch(cell):
        return cell
    return ("'" if cell.startswith(("=", "+", "-", "@")) else "") + printable(cell)


def first_few(texts: Iterable[str], most: int = 3) -> str:
    """The first texts, with an ellipsis if there are more."""
    first = list(islice(texts, most + 1))
    return ", ".join(first[:most]) + (" …" if len(first) > most else "")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
