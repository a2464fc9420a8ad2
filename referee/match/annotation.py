"""What a bot says about its own move. It is the bot's word, so it is capped, and it changes no result.

Every Python bot imports this module, so it imports nothing of the referee.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeGuard

NOTE_LENGTH = 200
MOST_MARKS = 16
MARK_LENGTH = 8
MOST_DEPTH = 1_000_000
MOST_EVALUATION = 1e12
REASONING_LENGTH = 100_000

MATE = 10_000
"""An engine's evaluation is in pawns, for the mover. Mate in N moves is `MATE - N`, or its negative for the
side that is mated."""
LONGEST_MATE = 999


class Annotation(NamedTuple):
    """A bot's evaluation, search depth, note and marked squares for one move. Each part is optional."""

    evaluation: float | None = None
    depth: int | None = None
    note: str = ""
    marks: tuple[str, ...] = ()
    reasoning: str = ""
    """A language model's reasoning. Other bots have only the `note`."""

    def to_json(self) -> dict[str, Any]:
        """The parts that the bot gave."""
        parts: dict[str, Any] = {}
        if self.evaluation is not None:
            parts["evaluation"] = self.evaluation
        if self.depth is not None:
            parts["depth"] = self.depth
        if self.note:
            parts["note"] = self.note
        if self.marks:
            parts["marks"] = [*self.marks]
        if self.reasoning:
            parts["reasoning"] = self.reasoning
        return parts

    def describe(self) -> str:
        """The annotation on one line, for a person."""
        parts = [
            "" if self.evaluation is None else _describe_evaluation(self.evaluation),
            "" if self.depth is None else f"depth {self.depth}",
            "marks " + " ".join(self.marks) if self.marks else "",
            self.note,
        ]
        return ", ".join(filter(None, parts))


def read_annotation(data: Mapping[str, object]) -> Annotation | None:
    """The annotation in an answer, if any.

    A part that is too long is cut, and a part of the wrong type is left out, since neither harms the move.
    """
    evaluation, depth, note, marks = map(data.get, ("evaluation", "depth", "note", "marks"))
    listed = marks[:MOST_MARKS] if isinstance(marks, list) else []
    annotation = Annotation(
        float(evaluation) if _is_within(evaluation, -MOST_EVALUATION, MOST_EVALUATION) else None,
        int(depth) if _is_within(depth, 1, MOST_DEPTH) else None,
        _shortened(note, NOTE_LENGTH) if isinstance(note, str) else "",
        tuple(_as_unicode(mark) for mark in listed if isinstance(mark, str) and 0 < len(mark) <= MARK_LENGTH),
    )
    return None if annotation == Annotation() else annotation


def read_stored_annotation(data: Mapping[str, object]) -> Annotation | None:
    """The annotation in a record, which unlike a bot's answer may hold reasoning."""
    return with_reasoning(read_annotation(data), data.get("reasoning"))


def with_reasoning(annotation: Annotation | None, reasoning: object) -> Annotation | None:
    """The annotation with a model's reasoning, which is cut at its limit."""
    if not (isinstance(reasoning, str) and reasoning):
        return annotation
    return (annotation or Annotation())._replace(reasoning=_shortened(reasoning, REASONING_LENGTH))


def mate_in(evaluation: float) -> int | None:
    """For an engine's evaluation that is a mate: in how many moves. The sign of the evaluation says whose."""
    moves = MATE - abs(evaluation)
    return int(moves) if 0 <= moves <= LONGEST_MATE and moves == int(moves) else None


def _describe_evaluation(evaluation: float) -> str:
    if moves := mate_in(evaluation):
        return f"{'mate' if evaluation > 0 else 'mated'} in {moves}"
    return f"evaluation {evaluation:+.4g}"


def _is_within(value: object, least: float, most: float) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most


def _shortened(text: str, length: int) -> str:
    return _as_unicode(text if len(text) <= length else text[: length - 1] + "…")


def _as_unicode(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file could store."""
    return text.encode(errors="replace").decode()
