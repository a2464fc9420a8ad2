"""The frames of a match under way, as one seat sees it."""

from referee.game.contract import Json
from referee.game.steps import play_step
from referee.match.endings import Resignation
from referee.match.faults import Fault
from referee.match.match import Match
from referee.match.record import Step
from referee.report.site.frames import fault_note, resignation_note
from referee.report.site.view_changes import ViewChanges


class SeatFrames:
    """Follows a match. A step that shows the seat nothing gets no frame, since even that would tell."""

    def __init__(self, match: Match, seat: int, language: str) -> None:
        self.match = match
        self._seat = seat
        self._language = language
        self._state = match.config.new_state()
        self._changes = ViewChanges(
            match.config.rules, language, [bot.name for bot in match.scheduled.bots], seat
        )
        self._steps = self._incidents = 0
        self._frames: list[Json] = [{"seen": [tuple(self._changes.follow(self._state, None))]}]

    def frames(self) -> list[Json]:
        history, faults, resignations = self.match.history, self.match.faults, self.match.resignations
        incidents: list[Fault | Resignation] = sorted([*faults, *resignations], key=lambda own: own.step)
        while self._steps < len(history) or self._incidents < len(incidents):
            if self._incidents < len(incidents) and incidents[self._incidents].step <= self._steps:
                self._add_incident(incidents[self._incidents])
                self._incidents += 1
            else:
                step = history[self._steps]
                self._steps += 1
                play_step(self._state, step.text)
                self._add_frame(step, [])
        return self._frames

    def note_of(self, fault: Fault) -> Json:
        may_know = fault.seat == self._seat or not self.match.config.rules.has_secrets
        return fault_note(fault, self._language, with_detail=may_know)

    def _add_incident(self, incident: Fault | Resignation) -> None:
        if isinstance(incident, Fault):
            withdraws, note = incident.forfeit, self.note_of(incident)
        else:
            withdraws, note = not self.match.config.rules.can_stop_early, resignation_note(incident)
        if withdraws:
            self._state.forfeit(incident.seat, self._steps)
        self._add_frame(None, [note])

    def _add_frame(self, step: Step | None, notes: list[Json]) -> None:
        seen = self._changes.follow(self._state, step)
        if any(seen) or notes:
            self._frames.append({"seen": [tuple(seen)]} | ({"notes": notes} if notes else {}))
