"""Messages that can be shown in another language, long after they were made.

`Message("zips.too_deep", depth=32, path=path)` is the sentence `too_deep` of `messages/en/zips.toml`, with
its fields filled in. It is a `str`, so whatever prints, raises or returns text can take it. A page calls
`translate`, which goes by the code and the fields, and never by the English.
"""

from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any, Self

from referee.translations.catalogue import MESSAGES, read_catalogue
from referee.translations.numbers import local_number

_STORABLE = (str, int, float, list)
_LINES = "general.lines"


class Message(str):
    """An English sentence that keeps the code and the fields that it was made from.

    A field is a number, another message, a list of lines, or else text. An f-string or a method of `str`
    gives plain text, which stays in English: to add to a message, make it a field of another.
    """

    code: str
    fields: Mapping[str, Any]

    def __new__(cls, code: str, /, **fields: Any) -> Self:
        fields = {
            name: value if isinstance(value, _STORABLE) else str(value) for name, value in fields.items()
        }
        return cls.with_text(_sentence(code, fields, "en"), code, fields)

    @classmethod
    def with_text(cls, english: str, code: str, fields: Mapping[str, Any]) -> Self:
        """A message that was worded elsewhere, such as by an earlier release."""
        message = super().__new__(cls, english)
        message.code, message.fields = code, fields
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return self.with_text, (str(self), self.code, self.fields)


def translate(text: str, language: str) -> str:
    """Plain text stays as it is. So does a stored message whose code or fields this release does not know."""
    if language == "en" or not isinstance(text, Message):
        return str(text)
    try:
        return _sentence(text.code, text.fields, language)
    except (KeyError, TypeError, ValueError):
        return str(text)


def lines(*texts: str) -> str:
    """The texts that are not empty, one below the other."""
    kept = [text for text in texts if text]
    return kept[0] if len(kept) == 1 else Message(_LINES, lines=kept)


def message_of(error: BaseException) -> str:
    """The error's text. Unlike `str(error)`, it keeps the codes of the messages that the error was given."""
    return lines(*error.args) if any(isinstance(part, Message) for part in error.args) else str(error)


def first_line(text: str) -> str:
    if not isinstance(text, Message):
        return text.partition("\n")[0]
    return first_line(text.fields["lines"][0]) if text.code == _LINES else _edit_fields(text, first_line)


def has_code(value: Any, code: str) -> bool:
    """Whether it is a message with that code, or has one among its fields."""
    if isinstance(value, Message):
        value = {"code": value.code, "fields": value.fields}
    if isinstance(value, dict):  # a message inside a stored one has this form
        return value["code"] == code or has_code(list(value["fields"].values()), code)
    return isinstance(value, list) and any(has_code(part, code) for part in value)


def edit_values(text: str, edit: Callable[[str], str]) -> str:
    """The message with each plain text in it edited, for example to shorten the paths that it names."""
    if not isinstance(text, Message):
        return edit(text)
    return _edit_fields(text, lambda value: edit_values(value, edit))


def library_message(error: object) -> str:
    """An error's text that the system or a library worded. The usual ones are known, and get a code."""
    text = str(error)
    known = read_catalogue(MESSAGES, "en")["libraries"]
    key = next((key for key, words in known.items() if words in text), None)
    return Message.with_text(text, f"libraries.{key}", {}) if key else text


def fields_of(code: str, language: str = "en") -> set[str]:
    """The names of the fields in the code's sentence."""
    return {name for _, name, _, _ in Formatter().parse(_template(code, language)) if name}


def encode_message(text: str) -> dict[str, Any] | None:
    """The JSON to store beside a message's English. Plain text has none."""

    def encoded(value: Any) -> Any:
        if isinstance(value, list):
            return [encoded(line) for line in value]
        return encode_message(value) or value

    if not isinstance(text, Message):
        return None
    return {"code": text.code, "fields": {name: encoded(value) for name, value in text.fields.items()}}


def decode_message(english: str, data: Any) -> str:
    """The stored English, as a message again if `data` is what `encode_message` gave."""
    return Message.with_text(english, data["code"], data["fields"]) if data else english


def _edit_fields(message: Message, edit: Callable[[str], str]) -> Message:
    def edited(value: Any) -> Any:
        if isinstance(value, list):
            return [edit(line) for line in value]
        return edit(value) if isinstance(value, str) else value

    fields = {name: edited(value) for name, value in message.fields.items()}
    return message if fields == message.fields else Message(message.code, **fields)


def _template(code: str, language: str) -> str:
    area, key = code.split(".")
    return str(read_catalogue(MESSAGES, language)[area][key])


def _sentence(code: str, fields: Mapping[str, Any], language: str) -> str:
    return _Filler(language).vformat(_template(code, language), (), fields)


class _Filler(Formatter):
    """Writes the values of a sentence's fields in one language."""

    def __init__(self, language: str) -> None:
        self._language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        match value:
            case Message():
                return translate(value, self._language)
            case {"code": str(code), "fields": fields}:  # a message inside a stored one
                return _sentence(code, fields, self._language)
            case list():
                return "\n".join(self.format_field(line, "") for line in value)
            case int() | float() if format_spec and self._language != "en":
                return local_number(format(value, format_spec), self._language)
        return format(value, format_spec)
