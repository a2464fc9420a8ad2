"""The options that a UCI or USI engine declares, and the values that they accept."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from referee.inputs.values import quote
from referee.match.faults import FaultCode, Violation
from referee.runtime.transports.engine_protocol import number_text, unknown_option

_DECLARATION = re.compile(r"option name (.+?) type (\w+)(.*)")
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")


class Option(NamedTuple):
    """One `option` line."""

    name: str
    type: str
    default: str = ""
    least: int | None = None
    most: int | None = None
    choices: tuple[str, ...] = ()

    def text_of(self, value: str | float) -> str | Violation:
        """The value as the engine wants it. Engines silently ignore a wrong one, so it is checked here."""
        if not isinstance(value, str) and self.type in ("spin", "check"):
            value = round(value)
        text = number_text(value)
        choices = ("true", "false") if self.type == "check" else self.choices
        if self.type == "check":
            text = {"1": "true", "0": "false"}.get(text, text)
        if choices:
            chosen = next((choice for choice in choices if choice.lower() == text.lower()), None)
            return self._refusal(text, ", ".join(choices)) if chosen is None else chosen
        if self.type == "spin" and not self._is_in_range(text):
            return self._refusal(
                text, "…".join("" if end is None else str(end) for end in (self.least, self.most))
            )
        return text

    def _is_in_range(self, text: str) -> bool:
        if not _WHOLE_NUMBER.fullmatch(text):
            return False
        return (self.least is None or self.least <= int(text)) and (
            self.most is None or int(text) <= self.most
        )

    def _refusal(self, text: str, allowed: str) -> Violation:
        return Violation.of(
            FaultCode.WRONG_OPTION_VALUE, option=quote(self.name), value=quote(text), allowed=allowed[:500]
        )


def read_option(line: str) -> Option | None:
    if not (declared := _DECLARATION.fullmatch(" ".join(line.split()))):
        return None
    name, kind, rest = declared.groups()
    _, *words = re.split(r" (default|min|max|var)(?= |$)", rest)
    parts = [(key, value.strip()) for key, value in zip(words[::2], words[1::2], strict=True)]
    values = dict(parts)
    least, most = (
        int(values[key]) if _WHOLE_NUMBER.fullmatch(values.get(key, "")) else None for key in ("min", "max")
    )
    choices = tuple(value for key, value in parts if key == "var" and kind == "combo")
    return Option(name, kind, values.get("default", ""), least, most, choices)


def find_option(name: str, declared: Mapping[str, Option]) -> Option | Violation:
    """Letter case does not matter. `King_Safety` finds `King Safety`, as a parameter may be called."""
    if name in declared:
        return declared[name]
    for spelling in str.lower, _letters:
        for option in declared.values():
            if spelling(option.name) == spelling(name):
                return option
    return unknown_option(name, declared)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
