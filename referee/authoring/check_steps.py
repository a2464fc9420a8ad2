"""One step of a bot's check, and how it is shown."""

from typing import NamedTuple

from referee.game.contract import Json
from referee.inputs.excerpts import excerpt_lines
from referee.inputs.text import printable, printable_lines
from referee.inputs.translation import translate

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


def describe_step(number: int, step: CheckStep) -> str:
    lines = [f"{number}. {step.name} ... {'FAILED' if step.problem else 'ok'}"]
    if step.problem:
        lines.append(f"   {printable(step.problem)}")
    lines += [f"   | {line}" for line in excerpt_lines(printable_lines(step.stderr), _STDERR_LINES)]
    if step.cause:
        lines.append(f"   Likely cause: {printable(step.cause)}")
    return "\n".join(lines)
