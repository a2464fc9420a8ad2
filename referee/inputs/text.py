"""Keeps other people's text harmless."""

import re

# Control characters, the marks that turn the direction of writing, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "") -> str:
    """The text with each such character spelt out, as `\\x1b`, unless it is one to `keep`."""
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return printable(text.replace("\r\n", "\n"), keep="\n\t")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
