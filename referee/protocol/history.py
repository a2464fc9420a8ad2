"""The steps of a match as a bot is sent them, from which it can rebuild the position."""

import json

from referee.game.contract import Json, Rules
from referee.game.secrets import keeps_secrets
from referee.game.simultaneous import SimultaneousState
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.start import Start


class HistoryWriter:
    """The builder of one seat's `History` messages. It remembers what the seat has been sent."""

    def __init__(self, match: Match, tells_chance: bool) -> None:
        self._match = match
        self._tells_chance = tells_chance
        start = match.config.start
        self._position = start.position if start else None
        self._opening = start.steps if start else ()
        self._steps = list(self._opening)
        self._steps_sent = 0
        self._withdrawals_sent = 0

    def beginning(self) -> Json:
        position = "" if self._position is None else json.dumps(self._position)
        return self._message([], [], json.dumps(self._match.config.rules.options), position)

    def new_steps(self) -> Json | None:
        """None from the first outcome of chance that the seat must not be told."""
        match, state = self._match, self._match.state
        played = match.history[len(self._steps) - len(self._opening) :]
        if not self._tells_chance and any(step.by is PlayedBy.CHANCE for step in played):
            return None
        self._steps += [step.text for step in played]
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


def history_writer(match: Match, seat: int) -> HistoryWriter | None:
    """None if the beginning of the match may hold a secret, or if its steps would give one away.

    Without `has_secrets`, every seat knows every move. A deck may still be hidden from all of them alike, so
    what no seat chose is told only if the rules vouch for it. A built-in bot is told it all the same, because
    its `GameState` refuses an outcome that the game did not show.
    """
    rules, start = match.config.rules, match.config.start
    if keeps_secrets(rules):
        return None
    tells_chance = rules.declares_all_secrets or bool(match.scheduled.bots[seat - 1].built_in_name)
    if tells_chance or start is None or _has_only_moves(start, rules):
        return HistoryWriter(match, tells_chance)
    return None


def _has_only_moves(start: Start, rules: Rules) -> bool:
    if start.position is not None:
        return False
    state = rules.start()
    for step in start.steps:
        if state.chance:
            return False
        state.play(step)
    return True
