"""Whose bots a tournament has, if they came from a download or from a pattern."""

from collections.abc import Mapping

from referee.inputs.platforms import CANVAS, MOODLE, Student
from referee.store.store import Store

_STUDENTS = "students"


def save_students(store: Store, by_bot: Mapping[str, Student]) -> None:
    store.set_metadata(_STUDENTS, {bot: list(own) for bot, own in by_bot.items()})


def load_students(store: Store) -> dict[str, Student] | None:
    """By the bot's name, for bots that were not entered too. None if the folder does not say."""
    if (stored := store.metadata(_STUDENTS)) is None:
        return None
    return {bot: Student(*own[:3]) if own[2:] else _with_platform(*own) for bot, own in stored.items()}


def _with_platform(name: str, number: str) -> Student:
    """Earlier releases knew two platforms and stored neither. Canvas's names are one word in lower case."""
    if not number:
        return Student(name)
    return Student(name, number, CANVAS if name.islower() and " " not in name else MOODLE)
