"""The steps of a match so far, and which of them each viewer has been told."""

import copy
from collections.abc import Sequence
from typing import Any, Self

from referee.game.contract import OMNISCIENT, SPECTATOR, Json

CHANCE = 0
"""What stands for the seat in a step that chance makes."""


class EventLog:
    """An event is `{"seat": 1, "move": "e4"}` or `{"chance": "Roll 3"}`, with the step's own text."""

    def __init__(self, seats: int, inner_game: str = "") -> None:
        """In a wrapper, each event also names the `game` whose step it is."""
        self._label = {"game": inner_game} if inner_game else {}
        self.history: list[str] = []
        """The text of every step, secret or not."""
        self._steps_to_last_secret_chance = 0
        self._told: dict[int, list[Json]] = {
            viewer: [] for viewer in (OMNISCIENT, SPECTATOR, *range(1, seats + 1))
        }

    def add(self, seat: int, text: str, is_public: bool) -> None:
        self.history.append(text)
        event: Json = {"chance": text} if seat == CHANCE else {"seat": seat, "move": text}
        event |= self._label
        if is_public:
            for events in self._told.values():
                events.append(event)
            return
        self._told[OMNISCIENT].append(event)
        if seat == CHANCE:
            self._steps_to_last_secret_chance = len(self.history)
        else:
            self._told[seat].append(event)

    def events(self, viewer: int, events_seen: int) -> Sequence[Json]:
        return self._told[viewer][events_seen:]

    def moves_since_secret_chance(self) -> list[Json]:
        """In poker, where every move is public, these are the bets of the hand in play."""
        return [
            event for event in self._told[OMNISCIENT][self._steps_to_last_secret_chance :] if "move" in event
        ]

    def secret_steps(self, viewer: int) -> list[int]:
        """The indexes in `history` of the steps that the viewer has not been told."""
        told = {id(event) for event in self._told[viewer]}
        return [index for index, event in enumerate(self._told[OMNISCIENT]) if id(event) not in told]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """An event never changes, so the copies share them."""
        twin = copy.copy(self)
        twin.history = list(self.history)
        twin._told = {viewer: list(events) for viewer, events in self._told.items()}
        return twin
