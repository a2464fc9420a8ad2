"""The numbers that a bot declares in `bot.toml`, and receives at the start of each match."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from referee.inputs.config_files import ConfigModel
from referee.inputs.errors import InputError, located
from referee.inputs.values import quote

MOST_PARAMETERS = 200
_LARGEST = 1e15


def _number(typed: Any) -> Any:
    """Text is accepted too, since a variant on the command line has nothing else."""
    try:
        number = float(typed) if type(typed) in (int, float, str) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise InputError(
            f"must be a number such as 1.5, no further from 0 than {_LARGEST:g}, not {quote(typed)}"
        )
    return number


def _number_as_written(typed: Any) -> Any:
    number = _number(typed)
    return typed if isinstance(typed, int) else number


def _named(table: Any) -> Any:
    if isinstance(table, dict):
        if len(table) > MOST_PARAMETERS:
            raise InputError(f"has more than the limit of {MOST_PARAMETERS} parameters")
        for name in table:
            if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII):
                raise InputError(
                    f"{quote(name)} must be up to 64 letters, digits and _, and begin with no digit"
                )
    return table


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
            raise InputError(
                f"must be written as {{ value = 1.0, min = 0.0, max = 2.0 }}, not {quote(typed)}"
            )
        return typed

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        if self.min > self.max:
            raise InputError(f"min, {self.min:g}, is above max, {self.max:g}")
        self.check(self.value)
        return self

    @property
    def is_whole(self) -> bool:
        """Whether all three numbers are written without a decimal point."""
        return all(isinstance(number, int) for number in (self.value, self.min, self.max))

    def check(self, value: float) -> None:
        if not self.min <= value <= self.max:
            raise InputError(f"the value {value:g} is outside its range, {self.min:g} to {self.max:g}")


Parameters = Annotated[dict[str, Parameter], BeforeValidator(_named)]
ParameterValues = Annotated[dict[str, Number], BeforeValidator(_named)]


def check_values(declared: Mapping[str, Parameter], values: Mapping[str, float]) -> None:
    """Check the values that a variant gives against what the bot declares."""
    for name, value in values.items():
        with located(f"param.{name}: "):
            if name not in declared:
                known = f"only {', '.join(declared)}" if declared else "nor any other under [parameters]"
                raise InputError(f"the bot declares no such parameter, {known}")
            declared[name].check(value)
