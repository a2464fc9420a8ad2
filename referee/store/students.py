"""Whose bots a tournament has, if they came from a download or from a pattern."""

from collections.abc import Mapping

from referee.inputs.platforms import CANVAS, MOODLE, Student
from referee.store.store import Store

_STUDENTS, _OWN_BOTS = "students", "own_bots"


def save_students(store: Store, by_bot: Mapping[str, Student], own_bots: Mapping[str, Student]) -> None:
    """`own_bots` gives the folders of the bots that count as the organiser's."""
    for name, folders in (_STUDENTS, by_bot), (_OWN_BOTS, own_bots):
        store.set_metadata(name, {bot: list(own) for bot, own in folders.items()})


def load_own_bots(store: Store) -> list[Student]:
    return [Student(*own) for own in (store.metadata(_OWN_BOTS) or {}).values()]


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
