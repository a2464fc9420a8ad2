"""Reads JSON, and streams of JSON lines."""

import io
import json
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from referee.inputs.errors import InputError

JSON_FILE_BYTES = 64 << 20


def parse_json(text: str) -> Any:
    """This parser refuses deep nesting by itself and, unlike orjson, keeps large whole numbers exact."""
    try:
        return from_json(text)
    except ValueError as error:
        raise InputError(f"is not JSON: {error}") from None


def json_lines(source: io.BufferedReader, most_length: int) -> Iterator[str | None]:
    """The lines that are not blank, each as soon as it is complete; None for one that is too long."""
    text = io.TextIOWrapper(source, json.detect_encoding(source.peek()), errors="replace")
    while line := text.readline(most_length):
        if len(line) == most_length and not line.endswith("\n"):
            yield None
            while line and not line.endswith("\n"):
                line = text.readline(most_length)
        elif line.strip():
            yield line
