"""A match as the viewer draws it: what the rules showed each viewer after each step.

Views and events are those of the protocol. A frame holds only what changed, so the viewer knows no rules.
"""

from collections import defaultdict
from typing import Any

import orjson

from referee.game.contract import OMNISCIENT, Json, State
from referee.inputs.text import printable, printable_lines
from referee.match.record import PlayedBy, Record
from referee.match.replay import states
from referee.protocol.messages import VIEW_ENCODERS, ViewEncoder

_BY_SQUARE = ("pieces",)


def replay_script(record: Record, logs: bool) -> str:
    return f"showReplay({orjson.dumps(replay_data(record, logs)).decode()});\n"


def replay_data(record: Record, logs: bool) -> Json:
    result, rules = record.result, record.scheduled.config.rules
    seats = range(1, rules.seats + 1) if rules.has_secrets else ()
    viewers = [_ViewChanges(VIEW_ENCODERS[rules.name], viewer) for viewer in (OMNISCIENT, *seats)]
    notes: defaultdict[int, list[Json]] = defaultdict(list)
    last = len(record.history)
    for entry in record.logs if logs else ():
        notes[min(entry.step + 1, last)].append({"seat": entry.seat, "log": printable_lines(entry.text)})
    for fault in result.faults:
        told = {"reason": fault.reason, "detail": printable(fault.detail), "forfeit": fault.forfeit}
        notes[min(fault.step + 1, last)].append({"seat": fault.seat, "fault": told})
    frames = []
    for number, (step, state) in enumerate(states(record)):
        frame: Json = {"sights": [viewer_changes.next_frame(state) for viewer_changes in viewers]}
        if step and step.by is not PlayedBy.DICE:
            frame["move"] = [step.seat, step.text, step.by, step.ms]
        if number in notes:
            frame["notes"] = notes[number]
        frames.append(frame)
    match = result.to_json() | {"bots": [*map(printable, result.bots)], "faults": []}
    return {"match": match, "frames": frames}


class _ViewChanges:
    def __init__(self, encoder: ViewEncoder, viewer: int) -> None:
        self._encoder = encoder
        self._viewer = viewer
        self._view: Json = {}
        self._events_seen = 0

    def next_frame(self, state: State) -> tuple[Json, list[Json]]:
        seen, events = state.observe(self._viewer, self._events_seen)
        self._events_seen += len(events)
        before, after = self._view, self._encoder.view(seen)
        self._view = after
        changes = {key: value for key, value in after.items() if before.get(key) != value}
        for key in _BY_SQUARE:
            if key in changes:
                changes[key] = _changed_squares(before.get(key, ()), after[key])
        return changes, [*map(self._encoder.event, events)]


def _changed_squares(before: list[Json], after: list[Json]) -> dict[str, Any]:
    """None stands for a square that is now empty."""
    old, new = ({piece["square"]: piece for piece in pieces} for pieces in (before, after))
    changed = {square: piece for square, piece in new.items() if old.get(square) != piece}
    return changed | dict.fromkeys(sorted(old.keys() - new.keys()))
