"""A model's key: where it comes from, and how it is kept out of what an endpoint sends back."""

import os
import re
from dataclasses import dataclass, field

from referee.inputs.errors import InputError
from referee.inputs.secret_variables import LEAST_SECRET_LENGTH

HIDDEN = "[key]"

_SURELY_A_NAME = re.compile(r"[A-Z_]{1,24}|[A-Z0-9]{1,16}(_[A-Z0-9]{1,16})+")


@dataclass(frozen=True)
class Key:
    """The value is empty if no key is sent."""

    variable: str = ""
    value: str = field(default="", repr=False)

    def hidden_in(self, text: str) -> str:
        """The key is also found if JSON, a URL or HTML spells some of its characters as escapes."""
        if len(self.value) < LEAST_SECRET_LENGTH:
            return text
        return re.sub("".join(map(_spellings, self.value)), HIDDEN, text)


def _spellings(letter: str) -> str:
    """JSON inside a JSON string has up to three backslashes in an escape."""
    code = ord(letter)
    return rf"(?:\\{{0,3}}{re.escape(letter)}|(?i:\\{{1,2}}u{code:04x}|%{code:x}|&#x{code:x};|&#{code};))"


def read_key(variable: str | None) -> Key:
    if variable is None:
        return Key()
    value = os.environ.get(variable, "").strip()
    if not value:
        # What was given as a name may be the key itself, as after key_env=$MY_KEY.
        named = variable if _SURELY_A_NAME.fullmatch(variable) else "of that name"
        raise InputError(f"key_env: the environment variable {named} is not set, or is empty")
    if not re.fullmatch(r"[!-~]{1,8192}", value):
        raise InputError(f"key_env: {variable} holds a space or another character that no key has")
    return Key(variable, value)
