"""Checks on single values, forgiving about letter case and accents."""

import difflib
import json
import unicodedata
from collections.abc import Collection

from referee.inputs.errors import InputError
from referee.translations.message import Message

_QUOTED_LENGTH = 80
_FOLDED_LENGTH = 1000  # no name is longer, and one character can unfold into 18


def fold(text: str) -> str:
    """The spelling by which words are compared: `Épervier` is `epervier`, `Round robin` is `round-robin`."""
    if len(text) > _FOLDED_LENGTH:
        return text.strip()
    letters = unicodedata.normalize("NFKD", text.strip().casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.replace("_", "-").replace(" ", "-")


def quote(value: object) -> str:
    """A value formatted for a message: on one line, and cut short if it is long."""
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "…"


def suggest(word: str, choices: Collection[str]) -> str:
    """What to tell someone whose `word` is not among the choices."""
    spellings = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower()[:_QUOTED_LENGTH], spellings, n=1, cutoff=0.7)
    if close:
        return Message("values.did_you_mean", choice=spellings[close[0]])
    return Message("values.use_one_of", choices=", ".join(choices))


def one_of(value: object, choices: Collection[str]) -> str:
    if isinstance(value, str):
        if value in choices:
            return value
        for choice in choices:
            if fold(choice) == fold(value):
                return choice
    raise InputError(Message("values.unknown", value=quote(value), advice=suggest(str(value), choices)))


def whole_number(value: object, least: int, most: int) -> int:
    if isinstance(value, int) and not isinstance(value, bool) and least <= value <= most:
        return value
    raise InputError(f"must be a whole number from {least} to {most}, not {quote(value)}")


def boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and fold(value) in ("true", "false"):
        return fold(value) == "true"
    raise InputError(Message("config.wrong_value", wanted=Message("config.boolean"), value=quote(value)))


def sequence(value: object, example: str) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    raise InputError(f"must be a list such as {example}, not {quote(value)}")


def mapping(value: object, example: str) -> dict[str, object]:
    if isinstance(value, dict):
        return value
    raise InputError(f"must be an object such as {example}, not {quote(value)}")
