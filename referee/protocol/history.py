"""The steps of a match as a bot is sent them, from which it can rebuild the position."""

import json

from referee.game.contract import Json
from referee.game.secrets import keeps_secrets
from referee.game.simultaneous import SimultaneousState
from referee.match.match import Match


class HistoryWriter:
    """The builder of one seat's `History` messages. It remembers what the seat has been sent."""

    def __init__(self, match: Match) -> None:
        self._match = match
        start = match.config.start
        self._position = start.position if start else None
        self._opening = start.steps if start else ()
        self._steps = list(self._opening)
        self._steps_sent = 0
        self._withdrawals_sent = 0

    def beginning(self) -> Json:
        position = "" if self._position is None else json.dumps(self._position)
        return self._message([], [], json.dumps(self._match.config.rules.options), position)

    def new_steps(self) -> Json:
        match, state = self._match, self._match.state
        self._steps += [step.text for step in match.history[len(self._steps) - len(self._opening) :]]
        public = len(self._steps) - (state.choices_held if isinstance(state, SimultaneousState) else 0)
        withdrawals = self._withdrawals(public)[self._withdrawals_sent :]
        message = self._message(self._steps[self._steps_sent : public], withdrawals)
        self._steps_sent = public
        self._withdrawals_sent += len(withdrawals)
        return message

    def _withdrawals(self, steps: int) -> list[Json]:
        """All those that came within that many steps."""
        match = self._match
        if not (match.faults or match.resignations):
            return []
        places = [(fault.step, fault.seat) for fault in match.faults if fault.forfeit]
        places += [(resignation.step, resignation.seat) for resignation in match.resignations]
        counted = [(len(self._opening) + step, seat) for step, seat in places]
        counted.sort(key=lambda place: place[0])
        return [{"seat": seat, "after_steps": after} for after, seat in counted if after <= steps]

    def _message(
        self, steps: list[str], withdrawals: list[Json], options: str = "", position: str = ""
    ) -> Json:
        return {
            "options": options,
            "position": position,
            "earlier_steps": self._steps_sent,
            "steps": steps,
            "withdrawals": withdrawals,
        }


def history_writer(match: Match) -> HistoryWriter | None:
    """None for a game with secrets, which its steps would give away."""
    return None if keeps_secrets(match.config.rules) else HistoryWriter(match)
