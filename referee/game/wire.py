"""How a game's options, views and events are put into the protocol's messages."""

from collections.abc import Mapping
from typing import Any, ClassVar

from referee.game.contract import Json


class ViewEncoder:
    """The default, for a game whose views and events are JSON objects already.

    A game that has messages of its own in the protos overrides it.
    """

    arm = "plain"
    """The field of `Options`, `View` and `Event` that carries the game's data."""

    keyed_lists: ClassVar[Mapping[str, str]] = {}
    """The long lists in a view, each with the field that tells its items apart.

    A replay stores only the items that changed.
    """

    def options(self, rules: Any, /) -> Json:
        return dict(rules.options)

    def view(self, view: Any, /) -> Json:
        return dict(view)

    def for_readers(self, view: Json, rules: Any, /) -> Json:
        """The part of an encoded view that a language model is shown. Tensors and the like are left out."""
        return view

    def event(self, event: Any, /) -> Json:
        return dict(event)
