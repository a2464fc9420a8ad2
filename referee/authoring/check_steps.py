"""One step of a bot's check, and how it is shown."""

from typing import NamedTuple

from referee.game.contract import Json
from referee.inputs.excerpts import excerpt_lines
from referee.inputs.text import printable, printable_lines
from referee.translations.message import decode_message, encode_message, translate

_STDERR_LINES = 15


class CheckStep(NamedTuple):
    """The outcome of one step of a check."""

    name: str
    problem: str = ""
    """Empty if the step passed."""
    cause: str = ""
    stderr: str = ""

    def translated(self, language: str) -> "CheckStep":
        """The step in that language. What the bot wrote stays as it is."""
        name, problem, cause = (translate(text, language) for text in (self.name, self.problem, self.cause))
        return CheckStep(name, problem, cause, self.stderr)

    def to_json(self) -> Json:
        return {"name": self.name, "problem": self.problem, "cause": self.cause, "stderr": self.stderr}

    def encode(self) -> Json:
        """The JSON to store, which also has the code and the fields of each sentence."""
        messages = {key: encode_message(text) for key, text in self.to_json().items()}
        return self.to_json() | {"messages": messages}

    @classmethod
    def decode(cls, stored: Json) -> "CheckStep":
        messages = stored.get("messages", {})
        return cls(**{key: decode_message(stored[key], messages.get(key)) for key in cls._fields})


def describe_step(number: int, step: CheckStep) -> str:
    lines = [f"{number}. {step.name} ... {'FAILED' if step.problem else 'ok'}"]
    if step.problem:
        lines.append(f"   {printable(step.problem)}")
    lines += [f"   | {line}" for line in excerpt_lines(printable_lines(step.stderr), _STDERR_LINES)]
    if step.cause:
        lines.append(f"   Likely cause: {printable(step.cause)}")
    return "\n".join(lines)
