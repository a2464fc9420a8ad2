"""The steps of a check, as lines of text."""

from referee.players.check import CheckStep
from referee.report.text import printable, printable_lines

_STDERR_LINES = 15


def describe_step(number: int, step: CheckStep) -> str:
    lines = [f"{number}. {step.name} ... {'FAILED' if step.problem else 'ok'}"]
    if step.problem:
        lines.append(f"   {printable(step.problem)}")
    lines += [f"   | {line}" for line in printable_lines(step.stderr).splitlines()[-_STDERR_LINES:]]
    if step.cause:
        lines.append(f"   Likely cause: {printable(step.cause)}")
    return "\n".join(lines)
