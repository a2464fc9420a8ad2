"""Puts a wrapper, such as gdb or valgrind, around a bot's command.

A stdio bot speaks on its standard input and output, and a debugger needs those for the terminal. So the
referee's two pipes have paths, `INPUT` and `OUTPUT`, and a debugger's command says to give them to the bot.
"""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.runtime.program import expand
from referee.runtime.sandbox.portable import find_program

INPUT, OUTPUT = "{input}", "{output}"
PID_FILE = "{pid_file}"
"""Where a debugger's command notes the bot's process id, so that the bot can be stopped at a step."""

_PDB_LAUNCHER = Path(__file__).with_name("pdb_launcher.py")
_GDB_COMMAND_FLAGS = ("ex", "eval-command", "x", "command")
_SECOND_RUN = "The referee serves one run. Quit gdb, and give the command again."


class Wrapped(NamedTuple):
    """A bot's command inside its wrapper."""

    command: tuple[str, ...]
    is_debugger: bool = False
    """Whether a person may be typing at it, so that Ctrl-C is meant for it."""
    how_to_go_on: str = ""
    """What to tell that person when the bot stops at a step. Empty if it cannot be stopped."""


def wrap(wrapper: Sequence[str], bot: Sequence[str], uses_stdio: bool, has_step: bool) -> Wrapped:
    """Raises `InputError` if the wrapper is not installed, or does not suit the bot."""
    if not wrapper:
        return Wrapped(tuple(bot))
    first, *options = expand(wrapper)
    if first == "pdb" or (is_python(first) and options[:2] == ["-m", "pdb"]):
        return _under_pdb(options if first == "pdb" else options[2:], bot, uses_stdio)
    if is_python(first) and options[:1] == ["-m"]:
        interpreter, script = _split_python(bot, f"python {' '.join(options[:2])}")
        return Wrapped((*interpreter, *options, *script))
    if first == bot[0] and not Path(first).parent.name and first != "env":
        return Wrapped((first, *options, *bot[1:]))  # options for its own interpreter, as in `node --prof`
    if (program := find_program(first, Path.cwd())) is None:
        raise InputError(f"{first} is not installed, or is not on the PATH")
    if re.fullmatch(r"(.*-)?gdb(-multiarch)?", Path(first).name):
        return _under_gdb(program, options, bot, uses_stdio, has_step)
    if Path(first).name == "gprof":  # it reads what a program has left behind
        report = shlex.join([program, *options])
        return Wrapped(("/bin/sh", "-c", f'"$@" && {report} "$1" >&2', "sh", *bot))
    return Wrapped((program, *options, *bot), is_debugger=any(INPUT in word for word in options))


def is_python(word: str) -> bool:
    return word in ("{python}", sys.executable) or bool(re.fullmatch(r"python[\d.]*", Path(word).name))


def _under_gdb(
    gdb: str, options: Sequence[str], bot: Sequence[str], uses_stdio: bool, has_step: bool
) -> Wrapped:
    script = (
        f'if [ -s "{PID_FILE}" ]; then echo "{_SECOND_RUN}" >&2; exit 1; fi; echo $$ >"{PID_FILE}"; exec "$@"'
    )
    if uses_stdio:
        script += f" <{INPUT} >{OUTPUT}"
    own = [word for word in options if word not in ("--args", "-args")]
    gives_commands = any(word.lstrip("-").partition("=")[0] in _GDB_COMMAND_FLAGS for word in own)
    start = ["-ex", "run"] if has_step and not gives_commands else []
    command = (gdb, "-q", "-iex", f"set exec-wrapper /bin/sh -c '{script}' sh", *own, *start, "--args", *bot)
    return Wrapped(command, True, "Set a breakpoint, such as `break choose`, and type `continue`.")


def _under_pdb(options: Sequence[str], bot: Sequence[str], uses_stdio: bool) -> Wrapped:
    if options:
        raise InputError("pdb takes no options here; give --step to say where it stops")
    interpreter, script = _split_python(bot, "pdb")
    pipes = (INPUT, OUTPUT) if uses_stdio else ("", "")
    command = (*interpreter, str(_PDB_LAUNCHER), PID_FILE, *pipes, *script)
    return Wrapped(command, True, "Type `next` or `step` to follow it, and `continue` to let it answer.")


def _split_python(bot: Sequence[str], tool: str) -> tuple[Sequence[str], Sequence[str]]:
    """The interpreter with its flags, and the script or module with its arguments."""
    if is_python(bot[0]):
        for place, word in enumerate(bot[1:], 1):
            if word == "-c":
                break
            if word == "-m" or not (word.startswith("-") or bot[place - 1] in ("-X", "-W")):
                return bot[:place], bot[place:]
    raise InputError(f"{tool} is for a Python script or module, and this bot is run as `{shlex.join(bot)}`")
