"""The two errors that end a command: wrong input, and a failure of the machine.

A bot's failure is not an error: it is part of the match's result.
"""

import errno
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

from referee.translations.message import Message

MOST_PROBLEMS = 100
"""The most mistakes that one attempt reports."""


class InputError(ValueError):
    """An error in what the user gave. Each of its problems names the cause and what would be right."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class MachineError(RuntimeError):
    """A failure of the referee or its machine. It never counts against a bot."""


@contextmanager
def located(prefix: str) -> Iterator[None]:
    """Add a prefix, such as a file name, to each problem of an `InputError` raised inside the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(*(_prefixed(prefix, problem) for problem in error.problems)) from None


@contextmanager
def refusing_long_names() -> Iterator[None]:
    """A file name that the system finds too long is the user's mistake, and no failure of the machine."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:
            raise
        raise InputError(f"the file name is too long: {reprlib.repr(str(error.filename))}") from None


def at_place(place: object, problem: str) -> Message:
    return Message("general.at_place", place=place, problem=problem)


def without_place(place: object, problem: str) -> str:
    """The problem without that place in front, for a reader to whom the place means nothing."""
    if isinstance(problem, Message) and problem.fields.get("place") == str(place):
        inner: str = problem.fields["problem"]
        return inner
    return problem


def _prefixed(prefix: str, problem: str) -> str:
    if prefix.endswith(": "):
        return at_place(prefix.removesuffix(": "), problem)
    return prefix + problem if prefix else problem


class Problems:
    """A collector of input mistakes, so that one attempt reports them all."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, problem: str) -> None:
        self._found.append(problem)

    @contextmanager
    def at(self, prefix: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._found += (_prefixed(prefix, problem) for problem in error.problems)
        if len(self._found) > MOST_PROBLEMS:
            raise InputError(*self._found[:MOST_PROBLEMS], Message("config.maybe_more"))

    def raise_any(self) -> None:
        if self._found:
            raise InputError(*self._found)
