"""Checks the arguments of each public call against its type hints, so that a wrong one is an `InputError`."""

import inspect
import math
import os
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, NamedTuple, ParamSpec, TextIO, TypeVar, Union, get_args, get_origin, get_type_hints

from referee.api._bots import SdkBot, is_sdk_bot
from referee.inputs.errors import InputError, Problems, refusing_long_names
from referee.inputs.values import suggest
from referee.translations.message import Message

P = ParamSpec("P")
T = TypeVar("T")


class _Kind(NamedTuple):
    """What one type in a hint accepts."""

    words: str
    accepts: Callable[[Any], bool]


def _is_number(value: object, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _is_float(value: Any) -> bool:
    """NaN is none, and nor is a whole number that is too large for a float."""
    return _is_number(value, Real) and bool(abs(value) <= sys.float_info.max or abs(value) == math.inf)


def _is_text(value: object) -> bool:
    """No name or path can hold a NUL, or half of a character."""
    try:
        return isinstance(value, str) and b"\0" not in os.fsencode(value)
    except UnicodeError:
        return False


def _takes_text(file: Any) -> bool:
    try:
        file.write("")
    except (AttributeError, OSError, TypeError, ValueError):
        return False
    return True


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


_SDK_BOT = _Kind("a referee.sdk.Bot", is_sdk_bot)
_LIST = _Kind("a list", _is_list)
_KINDS: dict[object, _Kind] = {
    NoneType: _Kind("None", lambda value: value is None),
    bool: _Kind("True or False", lambda value: isinstance(value, bool)),
    int: _Kind("a whole number", lambda value: _is_number(value, Integral)),
    float: _Kind("a number", _is_float),
    str: _Kind("text", _is_text),
    os.PathLike: _Kind("a path", lambda value: isinstance(value, os.PathLike) and _is_text(os.fspath(value))),
    TextIO: _Kind("a file that is open for writing text", _takes_text),
    Mapping: _Kind("a dict", lambda value: isinstance(value, Mapping)),
    Sequence: _LIST,
    Iterable: _LIST,
    Callable: _Kind("a function", callable),
    SdkBot: _SDK_BOT,
    type: _SDK_BOT,
}


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Makes the function report each argument that is missing, unknown or of the wrong type."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        signature, hints = inspect.signature(function), _hints_by_name(function)
        for name in kwargs:
            if name not in hints:
                raise InputError(f"{name}: unknown argument; {suggest(name, hints)}")
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise InputError(f"{function.__name__}(): {error}") from None
        problems, values = Problems(), {}
        for name, value in (dict(zip(signature.parameters, bound.args, strict=False)) | bound.kwargs).items():
            with problems.at(f"{name}: "):
                try:
                    values[name] = _checked_value(value, hints[name]) if name in hints else value
                except RecursionError:
                    raise InputError(Message("config.too_deep")) from None
        problems.raise_any()
        by_name: Callable[..., T] = function
        with refusing_long_names():
            return by_name(**values)

    return call


def _hints_by_name(function: Callable[..., object]) -> dict[str, Any]:
    """The hint of each argument, including those that `**keys: Unpack[…]` stands for."""
    hints = get_type_hints(function)
    del hints["return"]
    if keys := hints.pop("keys", None):
        hints |= get_type_hints(get_args(keys)[0])
    return hints


def _checked_value(value: Any, hint: Any) -> object:
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    kinds = [_KINDS[get_origin(choice) or choice] for choice in choices]
    for choice, kind in zip(choices, kinds, strict=True):
        if not kind.accepts(value):
            continue
        if kind is _LIST:
            return [_checked_value(item, get_args(choice)[0]) for item in value]
        if get_origin(choice) is Callable:
            _check_takes(value, len(get_args(choice)[0]))
        return _plain(value)
    *others, last = dict.fromkeys(kind.words for kind in kinds)
    wanted = f"{', '.join(others)} or {last}" if others else last
    raise InputError(f"must be {wanted}, not {reprlib.repr(value)}")


def _check_takes(function: Callable[..., object], count: int) -> None:
    try:
        inspect.signature(function).bind(*range(count))
    except ValueError:  # some built-in functions do not say what they take
        pass
    except TypeError:
        raise InputError(f"must be a function that takes {count} argument{'s' * (count > 1)}") from None


def _plain(value: Any) -> Any:
    """The value with Python's own numbers in place of numpy's. A tournament file's model checks a table."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if _is_number(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return value
