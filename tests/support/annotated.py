"""Matches in which every bot says something of each of its moves."""

from dataclasses import replace

from referee.match.annotation import Annotation
from referee.match.record import LogEntry, PlayedBy
from referee.store.opening import open_store
from referee.store.stored_match import pack

AWKWARD_NOTE = '=1+1 </script><b>é</b>\x1b[2J\x9b\n"end"'


def annotated(record, note="{bot} thinks"):
    """At each decision, the depth is the step's number, and the log names the step."""
    bots = record.result.bots
    chosen = [(index, step.seat) for index, step in enumerate(record.history) if step.by is PlayedBy.BOT]
    annotations = {
        index: Annotation(-0.5, index + 1, note.format(bot=bots[seat - 1]), ("a1", "b2"))
        for index, seat in chosen
    }
    logs = tuple(LogEntry(index, seat, f"logged at {index + 1} é\x1b[31m\nmore\n") for index, seat in chosen)
    return replace(record, annotations=annotations, logs=logs)


def annotate_folder(folder):
    """Returns the records, as they are now stored."""
    with open_store(folder) as store:
        records = [annotated(record) for record in store.records()]
        for record in records:
            store.add(pack(record), record.scheduled.config)
    return records
