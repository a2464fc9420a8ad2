"""A match as the viewer draws it: what the rules showed each viewer after each step.

A frame holds only what changed since the one before. The viewer's script knows no rules.
"""

from collections import defaultdict
from collections.abc import Sequence

import orjson

from referee.game.contract import OMNISCIENT, Json, State
from referee.game.registry import find_game
from referee.game.wire import ViewEncoder
from referee.inputs.text import printable, printable_lines
from referee.match.annotation import Annotation
from referee.match.record import PlayedBy, Record
from referee.match.replay import states
from referee.report.site.presenter import Presenter, presenter_of


def replay_script(record: Record, language: str, logs: bool) -> str:
    return f"showReplay({orjson.dumps(replay_data(record, language, logs)).decode()});\n"


def replay_data(record: Record, language: str, logs: bool) -> Json:
    result, rules = record.result, record.scheduled.config.rules
    presenter, encoder = presenter_of(rules.name, language), find_game(rules.name).encoder
    seats = range(1, rules.seats + 1) if rules.has_secrets else ()
    viewers = [_ViewChanges(encoder, presenter, result.bots, viewer) for viewer in (OMNISCIENT, *seats)]
    notes = _notes(record, logs)
    frames = []
    for number, (step, state) in enumerate(states(record)):
        frame: Json = {"seen": [viewer.next_frame(state) for viewer in viewers]}
        if step and step.by is not PlayedBy.CHANCE:
            frame["move"] = [step.seat, printable(step.text), step.by, step.ms]
        elif step and not frame["seen"][0][1]:  # no event tells of this chance
            frame["chance"] = printable(step.text)
        if logs and (annotation := record.annotations.get(number - 1)):
            frame["annotation"] = _printable_annotation(annotation).to_json()
        if number in notes:
            frame["notes"] = notes[number]
        frames.append(frame)
    match = result.to_json() | {"bots": [*map(printable, result.bots)], "faults": []}
    return {"match": match, "frames": frames, "keyedLists": dict(presenter.keyed_lists)}


def _printable_annotation(annotation: Annotation) -> Annotation:
    return annotation._replace(note=printable(annotation.note), marks=tuple(map(printable, annotation.marks)))


def _notes(record: Record, logs: bool) -> dict[int, list[Json]]:
    """The logs and the faults, by the number of the frame that shows them."""
    notes: defaultdict[int, list[Json]] = defaultdict(list)
    last = len(record.history)
    for entry in record.logs if logs else ():
        notes[min(entry.step + 1, last)].append({"seat": entry.seat, "log": printable_lines(entry.text)})
    for fault in record.result.faults:
        fault_json = {"reason": fault.reason, "detail": printable(fault.detail), "forfeit": fault.forfeit}
        notes[min(fault.step + 1, last)].append({"seat": fault.seat, "fault": fault_json})
    return notes


class _ViewChanges:
    """A tracker of how one viewer's view changes from each step to the next."""

    def __init__(self, encoder: ViewEncoder, presenter: Presenter, bots: Sequence[str], viewer: int) -> None:
        self._encoder = encoder
        self._presenter = presenter
        self._bots = bots
        self._viewer = viewer
        self._view: Json = {}
        self._events_seen = 0

    def next_frame(self, state: State) -> tuple[Json, list[Json], list[str]]:
        """The keys of the view that have changed, the new events, and their sentences."""
        view, new_events = state.observe(self._viewer, self._events_seen)
        self._events_seen += len(new_events)
        before, after = self._view, self._presenter.view(self._encoder.view(view))
        self._view = after
        changes = {key: value for key, value in after.items() if key not in before or before[key] != value}
        for key, field in self._presenter.keyed_lists.items():
            if key in changes:
                changes[key] = _changed_items(before.get(key, ()), after[key], field)
        events = [self._encoder.event(event) for event in new_events]
        return changes, events, self._presenter.story(events, self._bots) if events else []


def _changed_items(before: list[Json], after: list[Json], field: str) -> dict[str, Json | None]:
    """The items that are new or changed, by their `field`. An item that has gone maps to None."""
    old, new = ({item[field]: item for item in items} for items in (before, after))
    changed = {key: item for key, item in new.items() if old.get(key) != item}
    return changed | dict.fromkeys(sorted(old.keys() - new.keys()))
