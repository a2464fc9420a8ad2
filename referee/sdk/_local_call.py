"""A gRPC call to a referee on this machine, over its Unix socket, with no thread of its own.

grpcio's client passes each message through three threads, and importing it takes longer than a quick bot's
whole match. A local referee never pings and needs no TLS, so one call needs only this small part of HTTP/2
(RFC 9113). Any other referee is reached with grpcio.
"""

import socket
import struct
from collections.abc import Iterator

_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _WINDOW_UPDATE = 0, 1, 3, 4, 6, 8
_END_STREAM = _ACK = 1
_END_HEADERS = 4
_HEADER_TABLE_SIZE, _INITIAL_WINDOW_SIZE = 1, 4
_CONNECTION, _CALL = 0, 1
"""The stream that stands for the whole connection, and the stream of the one call."""

_FRAME_HEAD = struct.Struct(">IBI")  # three bytes of length and one of type, the flags, and the stream
_MESSAGE_HEAD = struct.Struct(">xI")  # a flag for compression, which is never on, and the length
_SETTING = struct.Struct(">HI")
_MOST_FRAME_BYTES = 1 << 14
_FIRST_WINDOW = (1 << 16) - 1
"""A window is how many bytes one side may send before the other allows more."""
_OWN_WINDOW = 1 << 20


class CallError(Exception):
    """The error raised when the call ends with any status but OK. Its text is the cause."""


class LocalCall:
    """One call that streams messages in both directions. The messages are encoded bytes."""

    def __init__(self, socket_path: str, method: str) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(None)  # whatever default the bot has set
        try:
            self._socket.connect(socket_path)
        except OSError as error:
            self._socket.close()
            raise CallError(f"failed to connect: {error.strerror or error}") from None
        self._incoming = self._socket.makefile("rb")
        self._unread = b""
        self._bytes_taken = 0
        self._windows = [_FIRST_WINDOW, _FIRST_WINDOW]
        self._first_call_window = _FIRST_WINDOW
        self._has_ended = False
        self._failure = ""
        # With no table of earlier headers, the referee spells out the name of each header.
        settings = _SETTING.pack(_HEADER_TABLE_SIZE, 0) + _SETTING.pack(_INITIAL_WINDOW_SIZE, _OWN_WINDOW)
        self._write(
            _PREFACE
            + _frame(_SETTINGS, 0, _CONNECTION, settings)
            + _frame(_WINDOW_UPDATE, 0, _CONNECTION, (_OWN_WINDOW - _FIRST_WINDOW).to_bytes(4))
            + _frame(_HEADERS, _END_HEADERS, _CALL, _request_headers(method))
        )

    def send(self, message: bytes) -> None:
        """If the call has ended, the message is dropped, and `messages` tells why."""
        data, windows = _MESSAGE_HEAD.pack(len(message)) + message, self._windows
        while data and not self._has_ended:
            if (size := min(len(data), _MOST_FRAME_BYTES, *windows)) <= 0:
                self._read_frame()
                continue
            self._write(_frame(_DATA, 0, _CALL, data[:size]))
            data = data[size:]
            windows[_CONNECTION] -= size
            windows[_CALL] -= size

    def messages(self) -> Iterator[bytes]:
        """The referee's messages, until it ends the call. Raises `CallError`."""
        while True:
            while len(unread := self._unread) >= _MESSAGE_HEAD.size:
                end = _MESSAGE_HEAD.size + _MESSAGE_HEAD.unpack_from(unread)[0]
                if len(unread) < end:
                    break
                self._unread = unread[end:]
                yield unread[_MESSAGE_HEAD.size : end]
            if self._has_ended:
                break
            self._read_frame()
        if self._failure:
            raise CallError(self._failure)

    def close(self) -> None:
        self._incoming.close()
        self._socket.close()

    def _read_frame(self) -> None:
        try:
            size_and_type, flags, stream = _FRAME_HEAD.unpack(self._incoming.read(_FRAME_HEAD.size))
            kind, payload = size_and_type & 0xFF, self._incoming.read(size_and_type >> 8)
        except (OSError, struct.error):
            self._has_ended, self._failure = True, "the connection was closed"
            return
        if kind == _DATA:
            self._unread += payload
            self._allow_more(len(payload))
        elif kind == _WINDOW_UPDATE:
            self._windows[stream] += int.from_bytes(payload)
        elif kind == _SETTINGS and not flags & _ACK:
            window = dict(_SETTING.iter_unpack(payload)).get(_INITIAL_WINDOW_SIZE, self._first_call_window)
            self._windows[_CALL] += window - self._first_call_window
            self._first_call_window = window
            self._write(_frame(_SETTINGS, _ACK, _CONNECTION, b""))
        elif kind == _PING and not flags & _ACK:
            self._write(_frame(_PING, _ACK, _CONNECTION, payload))
        elif kind == _HEADERS and flags & _END_STREAM:
            self._has_ended, self._failure = True, _failure_in(payload)
        elif kind == _RESET:
            self._has_ended, self._failure = True, "the call was cancelled"

    def _allow_more(self, size: int) -> None:
        self._bytes_taken += size
        if self._bytes_taken > _OWN_WINDOW // 2:
            more, self._bytes_taken = self._bytes_taken.to_bytes(4), 0
            self._write(_frame(_WINDOW_UPDATE, 0, _CONNECTION, more) + _frame(_WINDOW_UPDATE, 0, _CALL, more))

    def _write(self, data: bytes) -> None:
        try:  # noqa: SIM105 (`suppress` would slow down every move)
            self._socket.sendall(data)
        except OSError:
            pass  # the referee has hung up, and what it sent before that is still to be read


def _frame(kind: int, flags: int, stream: int, payload: bytes) -> bytes:
    return _FRAME_HEAD.pack(len(payload) << 8 | kind, flags, stream) + payload


def _request_headers(method: str) -> bytes:
    """In HPACK's plainest form (RFC 7541): a zero, then the name and the value, each after its length."""
    headers = {
        ":method": "POST",
        ":scheme": "http",
        ":path": method,
        ":authority": "localhost",
        "content-type": "application/grpc",
        "te": "trailers",
    }
    return "".join(f"\0{len(name):c}{name}{len(text):c}{text}" for name, text in headers.items()).encode()


def _failure_in(last_headers: bytes) -> str:
    """Why the call failed, or nothing if it did not."""
    if (status := _header(last_headers, "grpc-status")) == "0":
        return ""
    from urllib.parse import unquote

    return unquote(_header(last_headers, "grpc-message")) or f"status {status or 'unknown'}"


def _header(headers: bytes, name: str) -> str:
    """The value of a header in that same form. A length from 127 up goes on in seven bits a byte."""
    rest = iter(headers.partition(f"{len(name):c}{name}".encode())[2])
    length = next(rest, 0)
    if length == 0x7F:
        for place, byte in enumerate(rest):
            length += (byte & 0x7F) << 7 * place
            if byte < 0x80:
                break
    return bytes(rest)[:length].decode(errors="replace")
