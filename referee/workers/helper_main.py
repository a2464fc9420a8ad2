"""What runs in a helper process, and the messages on its pipes. `helper_process.py` starts it."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from itertools import starmap
from queue import SimpleQueue
from typing import IO, Any, TypeVar

T = TypeVar("T")

STOP_S = 10
"""How long a helper may take to clean up, once its input has ended."""


def write_message(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message)
    pipe.writelines([len(data).to_bytes(4), data])
    pipe.flush()


def read_message(pipe: IO[bytes]) -> Any:
    """Raises `EOFError` once the other process has closed the pipe, or has died."""
    return pickle.loads(_read_pickle(pipe))


def _read_pickle(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(4))
    data = pipe.read(size)
    if not size or len(data) < size:
        raise EOFError
    return data


class Parent:
    """A helper's pipes to the process that started it.

    They are taken away from the standard streams, so that a game's stray `print` goes to standard error.
    """

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr  # it writes each line at once, so a helper that is killed loses none

    def send(self, message: object) -> None:
        with suppress(OSError):  # the parent has died, which also ends the input
            write_message(self._replies, message)

    def listen(self, on_pickle: Callable[[bytes], object], on_end: Callable[[], object]) -> None:
        """Read the input in a thread. Its end, however it comes, ends this process within `STOP_S`."""

        def read() -> None:
            with suppress(EOFError, OSError):
                while True:
                    on_pickle(_read_pickle(self._requests))
            on_end()
            time.sleep(STOP_S)
            os._exit(1)

        threading.Thread(target=read, daemon=True).start()


def _answer_calls(parent: Parent) -> None:
    """A request is a function and its arguments. The reply is the result and the exception, if any."""
    requests: SimpleQueue[bytes | None] = SimpleQueue()
    parent.listen(requests.put, lambda: requests.put(None))
    while request := requests.get():
        try:
            function, arguments = pickle.loads(request)
            parent.send((function(*arguments), None))
        except Exception as error:
            parent.send((None, _fit_to_send(error)))


def load(*examples: object) -> None:
    """Does nothing, but unpickling its arguments imports all that they need."""


def call_each(function: Callable[..., T], calls: Iterable[tuple[object, ...]]) -> tuple[list[T], float]:
    """The results, and the seconds that they took."""
    began = time.perf_counter()
    return list(starmap(function, calls)), time.perf_counter() - began


def _fit_to_send(error: Exception) -> Exception:
    """A pickle has no traceback, and some exceptions cannot be pickled at all."""
    where = "In a helper process:\n" + "".join(traceback.format_exception(error))
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    copy.add_note(where)
    return copy


def _main(module: str) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # on Windows Ctrl-C reaches every process of the console
    gc.set_threshold(20_000)  # most objects come from imports, and looking for garbage among them is wasted
    parent = Parent()
    serve = import_module(module).serve if module else _answer_calls
    serve(parent)
    sys.stdout.flush()
    os._exit(0)  # the reading thread may hold a lock that an orderly exit would wait for


if __name__ == "__main__":
    _main(sys.argv[1])
