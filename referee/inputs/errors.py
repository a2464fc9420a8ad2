"""The two failures that end a command: the user's and the machine's. A bot's is a result, not an error."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that the user gave is wrong. Each problem names its cause and what would be right."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class MachineError(RuntimeError):
    """The referee or its machine failed. No bot is scored for it."""


@contextmanager
def located(prefix: str) -> Iterator[None]:
    """Put the place where they were found in front of the problems raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(*(prefix + problem for problem in error.problems)) from None


class Problems:
    """Gathers mistakes, so that one attempt reports them all."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, problem: str) -> None:
        self._found.append(problem)

    @contextmanager
    def at(self, prefix: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._found += (prefix + problem for problem in error.problems)

    def raise_any(self) -> None:
        if self._found:
            raise InputError(*self._found)
