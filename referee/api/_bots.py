"""The ways to give a bot to a call. Below this package, a bot is always the text that a user would type."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from referee.build.manifest import MANIFEST, NAME_LENGTH
from referee.build.sources import named_source
from referee.inputs.values import fold


class SdkBot(Protocol):
    """Stands for `referee.sdk.Bot` in type hints, since that class is slow to import."""

    def choose(self, turn: Any, /) -> str: ...

    def run(self) -> None: ...


GivenBot = str | os.PathLike[str] | SdkBot | type[SdkBot]


def is_sdk_bot(value: object) -> bool:
    """Whether it is a `Bot`, or a class of them."""
    if not hasattr(value, "choose"):
        return False
    from referee.sdk import Bot

    return issubclass(value if isinstance(value, type) else type(value), Bot)


def bot_text(bot: GivenBot) -> str:
    return bot_texts([bot])[0]


def bot_texts(bots: Iterable[GivenBot]) -> list[str]:
    """Each bot as the command line would name it. A class or an object is saved to a folder for that."""
    given: list[Any] = list(bots)
    folders = _folders_by_id(given)
    return [folders.get(id(bot)) or os.fspath(bot) for bot in given]


def with_bot_texts(config: Mapping[str, Any]) -> Mapping[str, Any]:
    """A tournament's keys, with a folder for each class or object among its `bots` and their variants."""
    key = next((key for key in config if fold(str(key)) == "bots"), "bots")
    if not isinstance(items := config.get(key), list | tuple):
        return config
    folders = _folders_by_id([item.get("bot") if isinstance(item, Mapping) else item for item in items])

    def replaced(item: object) -> object:
        if isinstance(item, Mapping):
            return {key: folders.get(id(value), value) for key, value in item.items()}
        return folders.get(id(item), item)

    return {**config, key: [replaced(item) for item in items]}


def played_name(bot: GivenBot) -> str:
    """The name that the bot has in results."""
    if isinstance(bot, str | os.PathLike):
        text = os.fspath(bot)
        is_path = isinstance(bot, os.PathLike) or os.path.basename(text) != text or text == "."  # noqa: PTH119
        is_bot = os.path.isfile(text) or os.path.isfile(os.path.join(text, MANIFEST))  # noqa: PTH113, PTH118
        return named_source(text).name if is_path and is_bot else text
    from referee.build.bot_objects import name_of_object

    sdk_bot: Any = bot
    return name_of_object(sdk_bot)


def _folders_by_id(bots: Iterable[Any]) -> dict[int, str]:
    """The folder of each class or object among the bots. Those that share a name are numbered in order."""
    objects = {id(bot): bot for bot in bots if is_sdk_bot(bot)}
    if not objects:
        return {}
    from referee.build.bot_objects import folder_of_object, name_of_object

    namesakes = Counter(map(name_of_object, objects.values()))
    numbers: Counter[str] = Counter()
    folders = {}
    for key, bot in objects.items():
        name = name_of_object(bot)
        if namesakes[name] > 1:
            numbers[name] += 1
            number = f" {numbers[name]}"
            name = name[: NAME_LENGTH - len(number)] + number
        folders[key] = str(folder_of_object(bot, name))
    return folders
