"""Where a match begins, when that is not at the beginning of the game."""

import json
from dataclasses import dataclass, replace
from typing import Self

from referee.game.contract import Json, Rules, State, UnplayablePositionError
from referee.inputs.errors import InputError, located
from referee.inputs.text import printable
from referee.inputs.values import mapping, quote, sequence

_MOST_LENGTH = 150_000  # as JSON; it must fit in the terms of a record
_MOST_NAME_LENGTH = 200


@dataclass(frozen=True, eq=False)
class Start:
    """A position, given as the steps that lead to it from the game's beginning or from a written position."""

    steps: tuple[str, ...] = ()
    """Moves and outcomes of chance, in order. They are not part of the new match's history."""
    position: Json | None = None
    """A position as `referee moves` reads it."""
    name: str = ""
    """Which opening it is. This is no part of a match's id, so that a line can be moved or renamed."""

    def named(self, title: str, place: str = "") -> Self:
        """The same position under a name such as `Sicilian (book.pgn:12)`."""
        title = " ".join(title.split())[: _MOST_NAME_LENGTH // 2]
        name = f"{title} ({place})" if title and place else title or place
        return replace(self, name=printable(name)[:_MOST_NAME_LENGTH])

    def state(self, rules: Rules) -> State:
        """A new match at this position. Raises `InputError` if the rules do not allow it."""
        with located("position: "):
            state = rules.start() if self.position is None else rules.start_at(self.position)
        for number, step in enumerate(self.steps, 1):
            if state.chance and step in state.chance.outcomes:
                state.resolve(step)
            elif not state.chance and state.seat and step in state.moves():
                state.play(step)
            else:
                raise InputError(f"steps: number {number}, {quote(step)}, is not possible there")
        if not (state.seat or state.chance):
            raise UnplayablePositionError("the match is already over")
        return state

    def check(self, rules: Rules) -> None:
        if len(json.dumps(self.to_json())) > _MOST_LENGTH:
            raise InputError(
                f"the position and its steps are longer than the limit of {_MOST_LENGTH:,} characters"
            )
        self.state(rules)

    def to_json(self) -> Json:
        """The position without its name."""
        return {"steps": list(self.steps)} | ({} if self.position is None else {"position": self.position})

    @classmethod
    def from_json(cls, data: Json) -> Self:
        with located("steps: "):
            steps = sequence(data.get("steps", []), '["d13", "ah"]')
            if not all(isinstance(step, str) for step in steps):
                raise InputError("each must be in quotes")
        with located("position: "):
            position = data.get("position")
            position = None if position is None else mapping(position, '{"game": …}')
        name = printable(str(data.get("name") or ""))[:_MOST_NAME_LENGTH]
        return cls(tuple(map(str, steps)), position, name)
