"""Reads JSON within limits on its size, its nesting and its number of values.

Parsed JSON can take 30 times the memory of its text, so a large file is read a piece at a time.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import orjson

from referee.inputs.errors import InputError

MOST_DEPTH = 32
MOST_VALUES = 200_000
"""The most values that are held in memory at once."""
MOST_LENGTH = 6 << 20
"""The most characters that are held in memory at once. A bot's log may have 4 MB."""

_MOST_KEYS = 10_000
_MOST_VALUES_IN_FILE = 7_000_000  # a record of 64 MB has about 6 million
_PIECE_LENGTH = 1 << 16
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class NotJsonError(InputError):
    """The error raised for text that is not JSON. The caller says what it should have been."""


def parse_json(text: str, most_values: int = MOST_VALUES) -> Any:
    _check_count(text, most_values)
    try:
        return _check_depth(json.loads(text))
    except RecursionError:
        raise _too_deep() from None
    except InputError:
        raise
    except ValueError as error:
        raise NotJsonError(str(error)) from None


class LongList:
    """A JSON list that is kept as text, and is parsed a few items at a time."""

    def __init__(self, pieces: list[bytes]) -> None:
        self._pieces = pieces

    def __iter__(self) -> Iterator[Any]:
        for piece in self._pieces:
            yield from parse_json(f"[{piece.decode(errors='surrogatepass')}]")


class JsonReader:
    """A reader that moves through a JSON file from its start to its end."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text, self._at = "", 0
        self._lines_before = self._values_read = self._values_kept = self._length_kept = 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more(_PIECE_LENGTH):
                return self._text[self._at : self._at + 1]

    def keys(self) -> Iterator[str]:
        """The keys of the object that comes next. The caller reads or skips the value after each."""
        for number, _ in enumerate(self._members("{", "}")):
            if number == _MOST_KEYS:
                raise InputError(f"has an object with more than the limit of {_MOST_KEYS:,} keys")
            if self.peek() != '"':
                raise self._not_json("Expecting property name enclosed in double quotes")
            key = self.value()
            self._take(":")
            yield key

    def value(self) -> Any:
        """The value that comes next. The limits apply to all such values together."""
        value, text = self._parse_next()
        self._length_kept += len(text)
        if self._length_kept > MOST_LENGTH:
            raise _too_long()
        self._values_kept += _count_values(_STRING.sub("", text))
        if self._values_kept > MOST_VALUES:
            raise _too_many(MOST_VALUES)
        return _check_depth(value)

    def skip(self) -> None:
        """Pass over the value that comes next. An object may be large, provided that its values are not."""
        if self.peek() == "{":
            for _ in self.keys():
                self._parse_next()
        else:
            self._parse_next()

    def long_list(self) -> LongList:
        """The list of objects that comes next."""
        pieces: list[bytes] = []
        for _ in self._members("[", "]"):
            if len(pieces) == MOST_VALUES // 4:
                raise _too_many(len(pieces))
            text = self._take_several_objects() or self._parse_next()[1]
            pieces.append(text.encode(errors="surrogatepass"))
        return LongList(pieces)

    def end(self) -> None:
        if self.peek():
            raise self._not_json("Extra data")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._not_json(f"Expecting '{mark}'")
        self._at += 1

    def _take_several_objects(self) -> str:
        """The text of as many items of a list as fit in one piece. That is far quicker than one at a time."""
        if self.peek() not in ("{", ""):
            raise InputError(f"line {self._line}: a list has an item that is not an object")
        if len(self._text) - self._at < _PIECE_LENGTH:
            self._read_more(_PIECE_LENGTH)
        text = self._text[self._at : self._at + _PIECE_LENGTH]
        while text := text[: text.rfind("}") + 1]:
            self._charge(text)
            try:
                end = _end_of_list(f"[{text}]")
            except json.JSONDecodeError as error:  # the cut fell inside an item
                text = text[: max(min(error.pos - 1, len(text) - 1), 0)]
            except (ValueError, RecursionError):
                break
            else:
                text = text[: end - 2]  # the list may end before the piece does
                self._at += len(text)
                return text
        return ""

    def _parse_next(self) -> tuple[Any, str]:
        self.peek()
        is_all_read = False
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise _too_deep() from None
            except ValueError as error:
                if is_all_read:
                    self._at = getattr(error, "pos", self._at)
                    raise self._not_json(getattr(error, "msg", "A number is too long")) from None
            else:
                if is_all_read or end + 2 < len(self._text):  # or a number may have been cut, as in 1e+
                    text, self._at = self._text[self._at : end], end
                    self._charge(text)
                    return value, text
            is_all_read = not self._read_longer_value()

    def _read_longer_value(self) -> bool:
        length = len(self._text) - self._at
        if length >= MOST_LENGTH:
            raise _too_long()
        is_more = self._read_more(min(max(length // 2, _PIECE_LENGTH), MOST_LENGTH - length))
        _check_count(self._text, 2 * MOST_VALUES)  # the text may go on past the value
        return is_more

    def _read_more(self, length: int) -> bool:
        more = self._file.read(length)
        self._lines_before += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _charge(self, text: str) -> None:
        self._values_read += _count_values(text) + len(text) // 256
        if self._values_read > _MOST_VALUES_IN_FILE:
            raise _too_many(_MOST_VALUES_IN_FILE)

    @property
    def _line(self) -> int:
        return self._lines_before + self._text.count("\n", 0, self._at) + 1

    def _not_json(self, problem: str) -> NotJsonError:
        return NotJsonError(f"{problem}: line {self._line}")


def _end_of_list(text: str) -> int:
    try:
        orjson.loads(text)  # this is quicker, but it cannot stop before the end of the text
    except orjson.JSONDecodeError:
        return _DECODER.raw_decode(text)[1]
    return len(text)


def _count_values(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


def _check_count(text: str, most_values: int) -> None:
    if _count_values(text) <= most_values:
        return
    # Marks inside strings do not count. A value has two strings at most: its key and itself.
    bare, strings = _STRING.subn("", text, count=2 * most_values)
    if strings == 2 * most_values or _count_values(bare) > most_values:
        raise _too_many(most_values)


def _check_depth(value: Any) -> Any:
    level = [value]
    for _ in range(MOST_DEPTH + 1):
        parents = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        )
        if not (level := [child for children in parents for child in children]):
            return value
    raise _too_deep()


def _too_deep() -> InputError:
    return InputError(f"is nested too deeply; the limit is {MOST_DEPTH} levels")


def _too_many(most: int) -> InputError:
    return InputError(f"holds too many values; the limit is {most:,}")


def _too_long() -> InputError:
    return InputError(f"has a part that is damaged, or longer than the limit of {MOST_LENGTH >> 20} MB")
