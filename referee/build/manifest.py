"""`bot.toml`: how to build and run a bot."""

import difflib
import re
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from referee.build.dependencies import ECOSYSTEMS
from referee.build.engine_options import EngineOptions
from referee.build.parameters import Parameters, check_plain_names
from referee.game.registry import DEFAULT_GAMES, find_game, game_names
from referee.inputs.config_files import ConfigModel, among, read_config
from referee.inputs.errors import InputError, located
from referee.inputs.text_files import tidy_name
from referee.inputs.values import fold, quote
from referee.translations.message import Message, library_message

MANIFEST = "bot.toml"
NAME_LENGTH = 64
_COMMAND_LENGTH = 32_000
_MOST_GAMES = 500

Transport = Literal["grpc", "stdio", "uci", "usi", "gtp"]
ENGINE_PROTOCOLS = ("uci", "usi", "gtp")


def check_name(typed: str) -> str:
    name = tidy_name(typed)
    if not 1 <= len(name) <= NAME_LENGTH:
        raise InputError(Message("manifest.name_length", most=NAME_LENGTH, length=len(name)))
    return name


def split_words(value: Any) -> Any:
    """Split a command into words. No shell is used, so that a manifest means the same on every system."""
    if isinstance(value, str):
        if len(value) > _COMMAND_LENGTH:
            raise InputError(Message("manifest.command_too_long", most=_COMMAND_LENGTH))
        lexer = shlex.shlex(value, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            value = list(lexer)
        except ValueError as error:
            cause = library_message(str(error).lower())
            raise InputError(Message("manifest.cannot_split", value=quote(value), error=cause)) from None
        if shell := {"&&", "||", "|", ";", ">", ">>", "<", "2>", "2>&1"}.intersection(value):
            raise InputError(Message("manifest.no_shell", sign=min(shell)))
    if not isinstance(value, list) or not all(isinstance(word, str) and "\0" not in word for word in value):
        raise InputError(Message("manifest.not_a_command", value=quote(value)))
    return value


def _not_empty(words: list[str]) -> list[str]:
    if not words or not words[0]:
        raise InputError(Message("manifest.empty_command"))
    return words


def _variables(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    for key, value in table.items():
        if not re.fullmatch(r"(?!REFEREE_)[A-Za-z_]\w*", key, re.ASCII):
            raise InputError(Message("manifest.variable_name", key=quote(key)))
        if type(value) not in (str, int, float) or "\0" in str(value):
            raise InputError(Message("manifest.variable_value", key=key, value=quote(value)))
    return {key: str(value) for key, value in table.items()}


def _games(value: Any) -> Any:
    """A bot may list a game that is not installed here. Only a near miss of an installed one is refused."""
    games = [value] if isinstance(value, str) else value
    if isinstance(games, list) and len(games) > _MOST_GAMES:
        raise InputError(Message("manifest.too_many_games", most=_MOST_GAMES))
    for game in games if isinstance(games, list) else ():
        if not isinstance(game, str) or ":" in game or fold(game) in map(fold, game_names()):
            continue
        if close := difflib.get_close_matches(fold(game[:NAME_LENGTH]), game_names(), n=1, cutoff=0.85):
            advice = Message("values.did_you_mean", choice=close[0])
            raise InputError(Message("values.unknown", value=quote(game), advice=advice))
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
    transport: Annotated[Transport, among(*get_args(Transport))] = "grpc"
    """How the bot talks to the referee. An engine names its protocol."""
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
    option: EngineOptions = Field(default_factory=dict)
    """Values for an engine's options."""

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

    @model_validator(mode="after")
    def _suits_its_transport(self) -> Self:
        if not self.is_engine:
            if self.option:
                raise InputError(Message("engines.not_an_engine"))
            with located("parameters: "):
                check_plain_names(self.parameters)
        return self

    @property
    def is_engine(self) -> bool:
        return self.transport in ENGINE_PROTOCOLS

    def plays(self, game: str) -> bool:
        """A listed name that ends in `*`, such as `openspiel:*`, stands for all the games that begin so.

        An engine that lists none plays those of its protocol.
        """
        if self.is_engine and find_game(game).protocol != self.transport:
            return False
        if self.is_engine and "games" not in self.model_fields_set:
            return True
        name = fold(game)
        return any(
            name == own or (own.endswith("*") and name.startswith(own[:-1])) for own in map(fold, self.games)
        )


def read_manifest(folder: Path) -> Manifest:
    return read_config(folder / MANIFEST, Manifest)
