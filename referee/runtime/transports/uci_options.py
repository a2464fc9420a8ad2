"""The options that a UCI or USI engine declares, and the values that they accept."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from referee.inputs.values import quote
from referee.match.faults import FaultCode, Violation
from referee.runtime.transports.engine_protocol import number_text, unknown_option

_DECLARATION = re.compile(r"option name (.+?) type (\w+)(.*)")
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")
_LARGEST = 2**63 - 1
_CHOICES_LENGTH = 500


class Option(NamedTuple):
    """One `option` line."""

    name: str
    type: str
    default: str = ""
    least: int = -_LARGEST
    most: int = _LARGEST
    choices: tuple[str, ...] = ()

    def text_of(self, value: str | float) -> str | Violation:
        """The value as the engine wants it. Engines silently ignore a wrong one, so it is checked here."""
        if not isinstance(value, str) and self.type in ("spin", "check"):
            value = round(value)
        text, choices = number_text(value), self.choices
        if self.type == "check":
            text, choices = {"1": "true", "0": "false"}.get(text, text), ("true", "false")
        named = {"option": quote(self.name), "value": quote(text)}
        if choices:
            spellings = {choice.lower(): choice for choice in choices}
            listed = ", ".join(choices)[:_CHOICES_LENGTH]
            return spellings.get(text.lower()) or Violation.of(
                FaultCode.WRONG_OPTION_VALUE, None, allowed=listed, **named
            )
        is_in_range = _WHOLE_NUMBER.fullmatch(text) and self.least <= int(text) <= self.most
        if self.type == "spin" and not is_in_range:
            return Violation.of(
                FaultCode.OPTION_OUT_OF_RANGE, None, least=self.least, most=self.most, **named
            )
        return text


def read_option(line: str) -> Option | None:
    if not (declared := _DECLARATION.fullmatch(" ".join(line.split()))):
        return None
    name, kind, rest = declared.groups()
    _, *words = re.split(r" (default|min|max|var)(?= |$)", rest)
    parts = [(key, value.strip()) for key, value in zip(words[::2], words[1::2], strict=True)]
    values = dict(parts)
    least, most = (
        int(values[key]) if _WHOLE_NUMBER.fullmatch(values.get(key, "")) else unlimited
        for key, unlimited in (("min", -_LARGEST), ("max", _LARGEST))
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
