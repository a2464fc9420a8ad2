"""The numbers that a bot declares in `bot.toml`, and receives at the start of each match."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from referee.build.engine_options import check_option_name
from referee.inputs.config_files import ConfigModel
from referee.inputs.errors import InputError, located
from referee.inputs.values import quote
from referee.translations.message import Message

MOST_PARAMETERS = 200
_LARGEST = 1e15


def _number(typed: Any) -> Any:
    """Text is accepted too, since a variant on the command line has nothing else."""
    try:
        number = float(typed) if type(typed) in (int, float, str) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise InputError(Message("manifest.not_a_number", largest=_LARGEST, value=quote(typed)))
    return number


def _number_as_written(typed: Any) -> Any:
    number = _number(typed)
    return typed if isinstance(typed, int) else number


def _named(table: Any) -> Any:
    if isinstance(table, dict):
        if len(table) > MOST_PARAMETERS:
            raise InputError(Message("manifest.too_many_parameters", most=MOST_PARAMETERS))
        for name in table:
            check_option_name(name)
    return table


def check_plain_names(names: Iterable[str]) -> None:
    """Only an engine's parameters may have other names, since they are named after its options."""
    for name in names:
        if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII):
            raise InputError(Message("manifest.parameter_name", name=quote(name)))


Number = Annotated[float, BeforeValidator(_number, json_schema_input_type=float)]
_WrittenNumber = Annotated[int | float, BeforeValidator(_number_as_written, json_schema_input_type=float)]


class Parameter(ConfigModel):
    """A number that a variant may change and `referee tune` may tune."""

    value: _WrittenNumber = Field(examples=[1.0])
    """What the bot receives."""
    min: _WrittenNumber = Field(examples=[0.0])
    """The least value that makes sense."""
    max: _WrittenNumber = Field(examples=[2.0])
    """The greatest value that makes sense."""

    @model_validator(mode="before")
    @classmethod
    def _is_table(cls, typed: Any) -> Any:
        if not isinstance(typed, dict):
            raise InputError(Message("manifest.not_a_parameter", value=quote(typed)))
        return typed

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        if self.min > self.max:
            raise InputError(Message("manifest.min_above_max", least=self.min, most=self.max))
        self.check(self.value)
        return self

    @property
    def is_whole(self) -> bool:
        """Whether all three numbers are written without a decimal point."""
        return all(isinstance(number, int) for number in (self.value, self.min, self.max))

    def check(self, value: float) -> None:
        if not self.min <= value <= self.max:
            raise InputError(Message("manifest.out_of_range", value=value, least=self.min, most=self.max))


Parameters = Annotated[dict[str, Parameter], BeforeValidator(_named)]
ParameterValues = Annotated[dict[str, Number], BeforeValidator(_named)]


def check_values(declared: Mapping[str, Parameter], values: Mapping[str, float]) -> None:
    """Check the values that a variant gives against what the bot declares."""
    for name, value in values.items():
        with located(f"param.{name}: "):
            if not declared:
                raise InputError(Message("manifest.no_parameters"))
            if name not in declared:
                raise InputError(Message("manifest.other_parameters", names=", ".join(declared)))
            declared[name].check(value)
