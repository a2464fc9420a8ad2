"""What a user may write after a bot's name, or in its table in a tournament file."""

import re
from typing import Annotated, Any, get_origin

from pydantic import BeforeValidator, Field

from referee.build.engine_options import EngineOptions
from referee.build.manifest import NAME_LENGTH, Environment, Name, Words
from referee.build.parameters import ParameterValues
from referee.inputs.config_files import ConfigModel
from referee.inputs.text_files import tidy_name
from referee.match.thinking_limits import ThinkingLimits

_DAY_MS = 86_400_000


def _from_digits(typed: Any) -> Any:
    """Text is accepted too, since the command line has nothing else."""
    is_digits = isinstance(typed, str) and re.fullmatch(r"\s*-?[0-9](_?[0-9]){0,30}\s*", typed)
    return int(typed) if is_digits else typed


WholeNumber = Annotated[int, BeforeValidator(_from_digits)]


class PlayerSettings(ConfigModel):
    """The keys that every kind of player has."""

    bot: str = Field(examples=["bots/mine"])
    """A built-in's name, a folder, a zip file, an engine such as "uci:stockfish" or, in a tournament, a
    pattern or a class's download."""
    name: Name | None = None
    """The name that the bot plays under."""
    move_ms: Annotated[WholeNumber, Field(ge=1, le=_DAY_MS)] | None = None
    """The most that one of this bot's answers may take."""
    bank_ms: Annotated[WholeNumber, Field(ge=0, le=_DAY_MS)] | None = None
    """What all of this bot's answers in a match may take together."""
    increment_ms: Annotated[WholeNumber, Field(ge=0, le=_DAY_MS)] | None = None
    """Added to this bot's bank after each answer."""

    @classmethod
    def table_from_text(cls, typed: str) -> dict[str, Any]:
        """Split `BOT,key=value,table.key=value`. Only a comma before one of these keys ends a value."""
        keys = [
            name.replace("_", "[-_]") + (r"\.[^=,]+" if get_origin(field.annotation) is dict else "")
            for name, field in cls.model_fields.items()
            if name != "bot"
        ]
        bot, *rest = re.split(rf", ?({'|'.join(keys)})=", typed, flags=re.IGNORECASE)
        table: dict[str, Any] = {"bot": bot}
        for key, value in zip(rest[::2], rest[1::2], strict=True):
            outer, _, inner = key.partition(".")
            if inner:
                table.setdefault(outer.lower(), {})[inner] = value
            else:
                table[outer.lower()] = value
        return table

    @property
    def limits(self) -> ThinkingLimits:
        return ThinkingLimits(self.move_ms, self.bank_ms, self.increment_ms)

    def changes(self) -> list[str]:
        """What these settings change, in the words that a default name shows."""
        return [f"{key}={value}" for key, value in self.limits.typed().items()]

    def variant_name(self, name: str) -> str:
        """The name followed by what the settings change."""
        return tidy_name(" ".join([name, *self.changes()]))[:NAME_LENGTH]


class BotSettings(PlayerSettings):
    """A bot that is a program, or a variant of it.

    As text: `mine,args=--depth 3,env.MOOD=bold,param.risk=2,rev=HEAD~1,name=deep`.
    """

    args: Words = Field(default_factory=list)
    """Arguments to add to the bot's command."""
    env: Environment = Field(default_factory=dict)
    """Variables to add to the bot's environment."""
    param: ParameterValues = Field(default_factory=dict)
    """Other values for parameters that the bot declares."""
    rev: str | None = None
    """The git revision to take its folder from."""
    depth: Annotated[WholeNumber, Field(ge=1, le=1000)] | None = None
    """How deep the bot should search."""
    nodes: Annotated[WholeNumber, Field(ge=1, le=10**15)] | None = None
    """How many positions the bot should search for a move."""
    option: EngineOptions = Field(default_factory=dict)
    """Values for an engine's options."""

    @property
    def limits(self) -> ThinkingLimits:
        return super().limits._replace(depth=self.depth, nodes=self.nodes)

    def changes(self) -> list[str]:
        return [
            *([f"@{self.rev}"] if self.rev else []),
            *super().changes(),
            *self.args,
            *(f"{key}={value}" for key, value in (*self.env.items(), *self.option.items())),
            *(f"{key}={value:.15g}" for key, value in self.param.items()),
        ]
