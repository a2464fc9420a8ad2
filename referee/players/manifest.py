"""`bot.toml`: how to build and run a bot."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from referee.inputs.errors import InputError, located
from referee.inputs.forms import Form, read_form
from referee.inputs.text_files import tidy_name
from referee.inputs.values import quote

MANIFEST = "bot.toml"
NAME_LENGTH = 64


def check_name(typed: str) -> str:
    name = tidy_name(typed)
    if not 1 <= len(name) <= NAME_LENGTH:
        raise InputError(f"must have 1 to {NAME_LENGTH} characters, not {len(name)}")
    return name


def split_words(value: Any) -> Any:
    """A command's words. No shell reads them, so that a manifest means the same on every system."""
    if isinstance(value, str):
        lexer = shlex.shlex(value, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            value = list(lexer)
        except ValueError as error:
            raise InputError(f"{quote(value)} cannot be split into words: {str(error).lower()}") from None
        if shell := {"&&", "||", "|", ";", ">", ">>", "<", "2>", "2>&1"}.intersection(value):
            raise InputError(
                f"no shell reads this command, so {min(shell)} means nothing; put it in a script"
            )
    if not isinstance(value, list) or not all(isinstance(word, str) and "\0" not in word for word in value):
        raise InputError(
            f'must be a command such as "{{python}} bot.py", or a list of words, not {quote(value)}'
        )
    return value


def _not_empty(words: list[str]) -> list[str]:
    if not words or not words[0]:
        raise InputError('is empty; write a command such as "{python} bot.py"')
    return words


Name = Annotated[str, AfterValidator(check_name)]
Command = Annotated[
    list[str],
    BeforeValidator(split_words, json_schema_input_type=str | list[str]),
    AfterValidator(_not_empty),
]


class Manifest(Form):
    """How to build and run a bot."""

    name: Name | None = None
    """The bot's name. The default is its folder's."""
    run: Command = Field(examples=["{python} bot.py"])
    """The command that starts the bot, in its built copy. {python} is an interpreter that has the SDK."""
    build: Command | None = None
    """A command to run once before, in a copy of the folder."""


def read_manifest(folder: Path) -> Manifest:
    with located(f"{folder / MANIFEST}: "):
        return read_form(folder / MANIFEST, Manifest)
