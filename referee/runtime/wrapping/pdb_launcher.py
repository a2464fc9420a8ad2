"""Runs a Python bot with pdb on the terminal, and the referee's pipes as its standard input and output.

It is run as a script by the bot's own interpreter, so it imports nothing of the referee:
pdb_launcher.py PID_FILE INPUT OUTPUT SCRIPT-OR-"-m MODULE" ARGUMENT...
"""

import bdb
import os
import pdb
import runpy
import signal
import sys
import traceback
from pathlib import Path
from types import FrameType


def main(pid_file: str, input_path: str, output_path: str, *words: str) -> None:
    keyboard, screen = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    if input_path:
        os.dup2(os.open(input_path, os.O_RDONLY), 0)
        os.dup2(os.open(output_path, os.O_WRONLY), 1)
    # With pipes in their place, `input` cannot be used, and so there is no line editing.
    debugger = pdb.Pdb(stdin=keyboard, stdout=screen, nosigint=True) if input_path else pdb.Pdb(nosigint=True)
    sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
    signal.signal(signal.SIGINT, lambda _, frame: debugger.set_trace(frame))
    signal.signal(signal.SIGTRAP, lambda _, frame: _stop_at_next_turn(debugger, frame))
    Path(pid_file).write_text(str(os.getpid()))
    try:
        _run(list(words))
    except bdb.BdbQuit:
        os._exit(0)  # without waiting for the bot's threads
    except Exception as error:
        sys.settrace(None)
        traceback.print_exc()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        sys.exit(1)


def _run(words: list[str]) -> None:
    """As `python WORDS` would."""
    is_module = words[0] == "-m"
    if sys.path[0] == str(Path(__file__).resolve().parent):
        sys.path[0] = str(Path.cwd() if is_module else Path(words[0]).resolve().parent)
    sys.argv = words[1:] if is_module else words
    if is_module:
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(str(Path(words[0]).resolve()), run_name="__main__")


def _stop_at_next_turn(debugger: pdb.Pdb, waiting: FrameType | None) -> None:
    """The bot is waiting for a turn. Stop in `choose` if it uses the SDK, or else at its own next line."""
    uses_sdk, folder = "referee.sdk._bot" in sys.modules, f"{Path.cwd()}{os.sep}"

    def is_the_place(frame: FrameType) -> bool:
        code = frame.f_code
        return code.co_name == "choose" if uses_sdk else code.co_filename.startswith(folder)

    def watch(frame: FrameType, event: str, _: object) -> object:
        if not is_the_place(frame):
            return None
        if event != "line":
            return watch
        debugger.set_trace(frame)
        debugger.set_step()  # from Python 3.13 it would first run to the next instruction
        return debugger.trace_dispatch(frame, event, None)

    while waiting:
        waiting.f_trace, waiting = watch, waiting.f_back
    sys.settrace(watch)  # type: ignore[arg-type]


if __name__ == "__main__":
    main(*sys.argv[1:])
