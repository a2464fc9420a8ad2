"""A match as the board draws it: what the rules showed each viewer after each step.

A frame holds only what changed since the one before. The page's script knows no rules.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Sequence

import orjson

from referee.game.contract import OMNISCIENT, Json, Rules, State
from referee.game.registry import find_game
from referee.inputs.text import printable, printable_lines
from referee.match.annotation import Annotation
from referee.match.faults import Fault
from referee.match.record import PlayedBy, Record, Step
from referee.match.replay import states
from referee.report.site.presenter import presenter_of
from referee.report.site.words import translations
from referee.translations.message import translate

_ALL_EVENTS = sys.maxsize
_ENDING_LENGTH = 200


def replay_script(record: Record, language: str) -> str:
    return f"showReplay({orjson.dumps(replay_data(record, language)).decode()});\n"


def replay_data(record: Record, language: str) -> Json:
    """Frame N is the position after step N. Its `seen` is for the all-seeing viewer, then for each seat."""
    result, rules = record.result, record.scheduled.config.rules
    presenter, encoder = presenter_of(rules.name, language), find_game(rules.name).encoder
    seats = range(1, rules.seats + 1) if rules.has_secrets else ()
    viewers = [ViewChanges(rules, language, result.bots, viewer) for viewer in (OMNISCIENT, *seats)]
    notes, frames, forfeited = _notes(record, language), [], set[int]()
    view_before: Json = {}
    for number, (step, state) in enumerate(states(record)):
        frame: Json = {"seen": [viewer.next_frame(state, stand_ins(step, forfeited)) for viewer in viewers]}
        if step and step.by is not PlayedBy.CHANCE:
            frame["move"] = [step.seat, presenter.move(step.text, view_before)["label"], step.by, step.ms]
        elif step and not frame["seen"][0][1]:  # no event tells of this chance
            frame["chance"] = printable(step.text)
        if annotation := record.annotations.get(number - 1):
            frame["annotation"] = _printable_annotation(annotation).to_json()
        if number in notes:
            frame["notes"] = notes[number]
        frames.append(frame)
        view_before, forfeited = encoder.view(state.observe(OMNISCIENT, _ALL_EVENTS).view), {*state.forfeits}
    faults = [fault_note(fault, language) | {"step": _frame_of(fault, record)} for fault in result.faults]
    match = result.to_json() | {"bots": [*map(printable, result.bots)], "faults": faults}
    return {"match": match, "setup": presenter.setup(rules), "frames": frames}


def stand_ins(step: Step | None, forfeited: Collection[int]) -> set[int]:
    """The seats that the referee plays for at this step."""
    return {*forfeited, step.seat} if step and step.by is PlayedBy.REFEREE else {*forfeited}


def fault_note(fault: Fault, language: str) -> Json:
    detail = printable(translate(fault.message, language))
    told = {"reason": fault.reason, "detail": detail, "forfeit": fault.forfeit}
    return {"seat": fault.seat, "replay_step": fault.replay_step, "fault": told}


class ViewChanges:
    """A tracker of how one viewer's view changes from each step to the next."""

    def __init__(self, rules: Rules, language: str, bots: Sequence[str], viewer: int) -> None:
        self._encoder = find_game(rules.name).encoder
        self._presenter = presenter_of(rules.name, language)
        self._stand_in: str = translations(rules.name, language)["viewer"]["stand_in"]
        self._bots = bots
        self._viewer = viewer
        self._view: Json = {}
        self._events_seen = 0

    def next_frame(self, state: State, stood_in_for: Collection[int]) -> tuple[Json, list[Json], list[str]]:
        """The keys of the view that have changed, the new events, and their sentences."""
        view, new_events = state.observe(self._viewer, self._events_seen)
        self._events_seen += len(new_events)
        before, after = self._view, self._presenter.view(self._encoder.view(state.cleared_view() or view))
        self._view = after
        changes = {key: value for key, value in after.items() if key not in before or before[key] != value}
        for key, field in self._presenter.keyed_lists.items():
            if key in changes:
                changes[key] = _changed_items(before.get(key, ()), after[key], field)
        if not (events := [self._encoder.event(event) for event in new_events]):
            return changes, [], []
        names = [
            self._stand_in.format(bot) if seat in stood_in_for else bot
            for seat, bot in enumerate(self._bots, 1)
        ]
        return changes, events, self._presenter.story(events, names)


def _printable_annotation(annotation: Annotation) -> Annotation:
    return annotation._replace(note=printable(annotation.note), marks=tuple(map(printable, annotation.marks)))


def _frame_of(fault: Fault, record: Record) -> int:
    """A fault that ended the match has no frame of its own, so the last one shows it."""
    return min(fault.replay_step, len(record.history))


def _notes(record: Record, language: str) -> dict[int, list[Json]]:
    """The faults and the logs, by the number of the frame that shows them."""
    notes: defaultdict[int, list[Json]] = defaultdict(list)
    for fault in record.result.faults:
        notes[_frame_of(fault, record)].append(fault_note(fault, language))
    for entry in record.logs:
        frame = min(record.replay_step_of(entry), len(record.history))
        notes[frame].append({"seat": entry.seat, "log": printable_lines(entry.shown_in(language))})
    for fault in record.result.faults:
        # The log may have reached its limit before the fault, but the fault keeps its last lines.
        shown, last_words = notes[_frame_of(fault, record)], printable_lines(fault.stderr)
        logged = "".join(note.get("log", "") for note in shown if note["seat"] == fault.seat)
        if last_words.strip()[-_ENDING_LENGTH:] not in logged:
            shown.append({"seat": fault.seat, "log": last_words, "isEnd": True})
    return notes


def _changed_items(before: list[Json], after: list[Json], field: str) -> dict[str, Json | None]:
    """The items that are new or changed, by their `field`. An item that has gone maps to None."""
    old, new = ({item[field]: item for item in items} for items in (before, after))
    changed = {key: item for key, item in new.items() if old.get(key) != item}
    return changed | dict.fromkeys(sorted(old.keys() - new.keys()))
