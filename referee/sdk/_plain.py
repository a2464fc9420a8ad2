"""A reader for the data of a game that has no messages of its own in the protos."""

from typing import Any

from referee.v1.referee_pb2 import Event, Options, View


def plain_data(message: View | Event | Options) -> dict[str, Any]:
    """The message's `plain` field as ordinary dicts and lists, with whole numbers as `int`."""
    if not message.HasField("plain"):
        raise ValueError(f"this game has messages of its own; read the field {message.WhichOneof('game')}")
    return {key: _python_value(value) for key, value in message.plain.items()}


def _python_value(value: Any) -> Any:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if value is None or isinstance(value, str | int):
        return value
    if hasattr(value, "keys"):
        return {key: _python_value(item) for key, item in value.items()}
    return [_python_value(item) for item in value]
