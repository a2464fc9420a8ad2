"""A match as the board draws it: what the rules showed each viewer after each step.

A frame holds only what changed since the one before. The page's script knows no rules.
"""

from collections import defaultdict

import orjson

from referee.game.contract import OMNISCIENT, Json
from referee.inputs.text import printable, printable_lines
from referee.match.annotation import Annotation, mate_in
from referee.match.endings import Resignation
from referee.match.faults import Fault
from referee.match.record import PlayedBy, Record
from referee.match.replay import states
from referee.report.site.about import about_match
from referee.report.site.presenter import presenter_of
from referee.report.site.view_changes import ViewChanges
from referee.translations.message import translate

_ENDING_LENGTH = 200


def replay_script(record: Record, language: str) -> str:
    return f"showReplay({orjson.dumps(replay_data(record, language)).decode()});\n"


def replay_data(record: Record, language: str) -> Json:
    """Frame N is the position after step N. Its `seen` is for the all-seeing viewer, then for each seat."""
    result, rules = record.result, record.scheduled.config.rules
    seats = range(1, rules.seats + 1) if rules.has_secrets else ()
    viewers = [ViewChanges(rules, language, result.bots, viewer) for viewer in (OMNISCIENT, *seats)]
    notes, frames = _notes(record, language), []
    for number, (step, state) in enumerate(states(record)):
        frame: Json = {}
        if step and step.by is not PlayedBy.CHANCE:
            frame["move"] = [step.seat, viewers[0].label(step.text), step.by, step.ms]
        frame["seen"] = [tuple(viewer.follow(state, step)) for viewer in viewers]
        if annotation := record.annotations.get(number - 1):
            frame["annotation"] = _shown_annotation(annotation)
        if number in notes:
            frame["notes"] = notes[number]
        frames.append(frame)
    faults = [fault_note(fault, language) | {"step": _frame_of(fault, record)} for fault in result.faults]
    return {
        "match": result.to_json() | {"bots": [*map(printable, result.bots)], "faults": faults},
        "about": about_match(record, language),
        "setup": presenter_of(rules.name, language).setup(rules),
        "frames": frames,
    }


def fault_note(fault: Fault, language: str, *, with_detail: bool = True) -> Json:
    """The detail may quote the seat's move and its legal moves, which can be secrets."""
    detail = printable(translate(fault.message, language)) if with_detail else ""
    told = {"reason": fault.reason, "detail": detail, "forfeit": fault.forfeit}
    return {"seat": fault.seat, "replay_step": fault.replay_step, "fault": told}


def resignation_note(resignation: Resignation) -> Json:
    return {"seat": resignation.seat, "replay_step": resignation.replay_step, "resigns": True}


def _shown_annotation(annotation: Annotation) -> Json:
    harmless = annotation._replace(
        note=printable(annotation.note),
        marks=tuple(map(printable, annotation.marks)),
        reasoning=printable_lines(annotation.reasoning),
    )
    mate = mate_in(annotation.evaluation or 0)
    return harmless.to_json() | ({} if mate is None else {"mateIn": mate})


def _frame_of(event: Fault | Resignation, record: Record) -> int:
    """What ended the match early has no frame of its own, so the last one shows it."""
    return min(event.replay_step, len(record.history))


def _notes(record: Record, language: str) -> dict[int, list[Json]]:
    """The faults, the resignations and the logs, by the number of the frame that shows them."""
    notes: defaultdict[int, list[Json]] = defaultdict(list)
    for fault in record.result.faults:
        notes[_frame_of(fault, record)].append(fault_note(fault, language))
    for resignation in record.result.resignations:
        notes[_frame_of(resignation, record)].append(resignation_note(resignation))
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
