"""The frames of a match under way, as one seat sees it."""

from referee.game.contract import Json
from referee.match.match import Match
from referee.match.record import Step
from referee.match.replay import apply_step
from referee.report.site.frames import ViewChanges, fault_note, stand_ins


class SeatFrames:
    """Follows a match. A step that shows the seat nothing gets no frame, since even that would tell."""

    def __init__(self, match: Match, seat: int, language: str) -> None:
        self.match = match
        self._language = language
        self._state = match.config.new_state()
        self._changes = ViewChanges(
            match.config.rules, language, [bot.name for bot in match.scheduled.bots], seat
        )
        self._steps = self._faults = 0
        self._frames: list[Json] = [{"seen": [self._changes.next_frame(self._state, ())]}]

    def frames(self) -> list[Json]:
        history, faults = self.match.history, self.match.faults
        while self._steps < len(history) or self._faults < len(faults):
            if self._faults < len(faults) and (fault := faults[self._faults]).step <= self._steps:
                self._faults += 1
                if fault.forfeit:
                    self._state.forfeit(fault.seat, self._steps)
                self._add_frame(None, [fault_note(fault, self._language)])
            else:
                step = history[self._steps]
                self._steps += 1
                apply_step(self._state, step)
                self._add_frame(step, [])
        return self._frames

    def _add_frame(self, step: Step | None, notes: list[Json]) -> None:
        seen = self._changes.next_frame(self._state, stand_ins(step, self._state.forfeits))
        if any(seen) or notes:
            self._frames.append({"seen": [seen]} | ({"notes": notes} if notes else {}))
