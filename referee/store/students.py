"""Whose bots a tournament has, if they came from a download of a class's submissions."""

from collections.abc import Mapping

from referee.build.students import Student
from referee.store.store import Store

_STUDENTS = "students"


def save_students(store: Store, by_bot: Mapping[str, Student]) -> None:
    store.set_metadata(_STUDENTS, {bot: [own.name, own.number] for bot, own in by_bot.items()})


def load_students(store: Store) -> dict[str, Student] | None:
    """By the bot's name, for bots that were not entered too. None if the folder does not say."""
    if (stored := store.metadata(_STUDENTS)) is None:
        return None
    return {bot: Student(name, number) for bot, (name, number, *_) in stored.items()}
