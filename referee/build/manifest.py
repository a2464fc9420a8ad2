"""`bot.toml`: how to build and run a bot."""

import difflib
import re
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from referee.build.dependencies import ECOSYSTEMS
from referee.build.parameters import Parameters
from referee.game.registry import DEFAULT_GAMES, game_names
from referee.inputs.config_files import ConfigModel, among, read_config
from referee.inputs.errors import InputError
from referee.inputs.text_files import tidy_name
from referee.inputs.values import fold, quote
from referee.protocol.replies import Transport

MANIFEST = "bot.toml"
NAME_LENGTH = 64
_COMMAND_LENGTH = 32_000
_MOST_GAMES = 500


def check_name(typed: str) -> str:
    name = tidy_name(typed)
    if not 1 <= len(name) <= NAME_LENGTH:
        raise InputError(f"must have 1 to {NAME_LENGTH} characters, not {len(name)}")
    return name


def split_words(value: Any) -> Any:
    """Split a command into words. No shell is used, so that a manifest means the same on every system."""
    if isinstance(value, str):
        if len(value) > _COMMAND_LENGTH:
            raise InputError(f"is longer than the limit of {_COMMAND_LENGTH:,} characters")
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


def _variables(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    for key, value in table.items():
        if not re.fullmatch(r"(?!REFEREE_)[A-Za-z_]\w*", key, re.ASCII):
            raise InputError(f"{quote(key)} must be letters, digits and _, and not begin with REFEREE_")
        if type(value) not in (str, int, float) or "\0" in str(value):
            raise InputError(f"{key} must be text or a number, not {quote(value)}")
    return {key: str(value) for key, value in table.items()}


def _games(value: Any) -> Any:
    """A bot may list a game that is not installed here. Only a near miss of an installed one is refused."""
    games = [value] if isinstance(value, str) else value
    if isinstance(games, list) and len(games) > _MOST_GAMES:
        raise InputError(f'lists more than the limit of {_MOST_GAMES} games; write "*" for any game')
    for game in games if isinstance(games, list) else ():
        if not isinstance(game, str) or ":" in game or fold(game) in map(fold, game_names()):
            continue
        if close := difflib.get_close_matches(fold(game[:NAME_LENGTH]), game_names(), n=1, cutoff=0.85):
            raise InputError(f"{quote(game)} is not known; did you mean {close[0]}?")
    return games


Name = Annotated[str, AfterValidator(check_name)]
Words = Annotated[list[str], BeforeValidator(split_words, json_schema_input_type=str | list[str])]
Command = Annotated[Words, AfterValidator(_not_empty)]
Environment = Annotated[
    dict[str, str], BeforeValidator(_variables, json_schema_input_type=dict[str, str | float])
]
Games = Annotated[list[str], BeforeValidator(_games, json_schema_input_type=str | list[str])]


class Manifest(ConfigModel):
    """The contents of `bot.toml`, which say how to build and run a bot."""

    version: Literal[1] = 1
    """The version of this file's format."""
    name: Name | None = None
    """The bot's name. The default is its folder's."""
    run: Command = Field(examples=["{python} bot.py"])
    """The command that starts the bot, in its built copy. {python} is an interpreter that has the SDK."""
    build: Command | None = None
    """A command that is run once before the bot plays, in a copy of the folder and without the network."""
    transport: Annotated[Transport, among("grpc", "stdio")] = "grpc"
    """How the bot talks to the referee."""
    dependencies: (
        Annotated[str, among(*ECOSYSTEMS), Field(json_schema_extra={"enum": [*ECOSYSTEMS]})] | None
    ) = None
    """The file that lists the packages to fetch before the build."""
    games: Games = Field(default=list(DEFAULT_GAMES), min_length=1)
    """The games that the bot plays, or "*" for any game."""
    env: Environment = Field(default_factory=dict)
    """Environment variables for the build and the bot."""
    parameters: Parameters = Field(default_factory=dict)
    """Numbers that the bot receives at the start of each match, each with its range."""

    @model_validator(mode="before")
    @classmethod
    def _lift_keys_from_parameters(cls, table: Any) -> Any:
        """A key that is added at the end of a kit's file lands under `[parameters]`, but is no parameter."""
        if not (isinstance(table, dict) and isinstance(parameters := table.get("parameters"), dict)):
            return table
        lifted = {
            key: value
            for key, value in parameters.items()
            if key.lower() in cls.model_fields and key not in table and not isinstance(value, dict)
        }
        return table | lifted | {"parameters": {k: v for k, v in parameters.items() if k not in lifted}}

    def plays(self, game: str) -> bool:
        """A listed name that ends in `*`, such as `openspiel:*`, stands for all the games that begin so."""
        name = fold(game)
        return any(
            name == own or (own.endswith("*") and name.startswith(own[:-1])) for own in map(fold, self.games)
        )


def read_manifest(folder: Path) -> Manifest:
    return read_config(folder / MANIFEST, Manifest)
