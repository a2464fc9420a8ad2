"""Reads a process's pipes directly, since one pass of the event loop takes longer than a quick bot's move."""

import asyncio
import os
import select
from collections.abc import Callable, Sequence

_CHUNK_BYTES = 1 << 16


class DirectPipes:
    """A reader that takes pipes over from asyncio's transports, and hands each back when it ends."""

    def __init__(self, pipes: Sequence[tuple[asyncio.ReadTransport, Callable[[bytes], None]]]) -> None:
        self._loop = asyncio.get_running_loop()
        self._poll = select.poll()
        self._pipes = {}
        self._first: int | None = None
        for transport, receive in pipes:
            if not transport.is_closing():
                transport.pause_reading()
                fd = os.dup(transport.get_extra_info("pipe").fileno())
                if transport is pipes[0][0]:
                    self._first = fd
                self._pipes[fd] = (transport, receive)
                self._poll.register(fd, select.POLLIN)
                self._loop.add_reader(fd, self._read, fd)

    def catch_up(self) -> None:
        """Read what is in the pipes now."""
        for fd, _ in self._poll.poll(0):
            self._read(fd)

    def take_from_first(self, most_ms: int) -> bytes:
        """Wait at most that long for any output, blocking the event loop meanwhile.

        The first pipe's data is returned, and its receiver does not get it. That pipe is polled first, so
        whatever was written to the others before that data is read too.
        """
        taken = b""
        for fd, _ in self._poll.poll(most_ms):
            if fd != self._first or not (taken := os.read(fd, _CHUNK_BYTES)):
                self._read(fd)
        return taken

    def close(self) -> None:
        for fd in list(self._pipes):
            self._hand_back(fd)

    def _read(self, fd: int) -> None:
        try:
            data = os.read(fd, _CHUNK_BYTES)
        except BlockingIOError:
            return
        if data:
            self._pipes[fd][1](data)
        else:
            self._hand_back(fd)

    def _hand_back(self, fd: int) -> None:
        self._loop.remove_reader(fd)
        self._poll.unregister(fd)
        os.close(fd)
        self._pipes.pop(fd)[0].resume_reading()
