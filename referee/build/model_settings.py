"""What a user may write after `llm:MODEL`, or in its table in a tournament file."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from referee.build.bot_settings import PlayerSettings, WholeNumber
from referee.inputs.config_files import among
from referee.inputs.errors import InputError

MODEL_KIND = "llm"
PORTABLE_ENUM_VALUES = 500
"""The least of the limits that providers document for the values of a schema's `enum`."""

_EXAMPLE_URL = "http://127.0.0.1:8080/v1"


def _from_decimal(typed: Any) -> Any:
    if isinstance(typed, str):
        with suppress(ValueError):
            return float(typed)
    return typed


def _checked_url(typed: str) -> str:
    """No message here repeats the address, since a key may have been put into it."""
    url = typed.strip()
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise InputError(f"must be an address such as {_EXAMPLE_URL}")
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise InputError("may hold no password and no query; put a key in a variable, and name it in key_env")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


def _checked_variable(typed: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w{0,99}", typed.strip(), re.ASCII):
        raise InputError(
            "must be the name of an environment variable, such as MY_KEY, and not the key itself"
        )
    return typed.strip()


_Amount = Annotated[float, BeforeValidator(_from_decimal), Field(ge=0, allow_inf_nan=False)]


class ModelSettings(PlayerSettings):
    """A language model behind an OpenAI-compatible endpoint.

    As text: `llm:MODEL,url=http://127.0.0.1:8080/v1,key_env=MY_KEY,temperature=0`.
    """

    url: Annotated[str, AfterValidator(_checked_url)] = Field(examples=[_EXAMPLE_URL])
    """The endpoint's address, without /chat/completions."""
    key_env: Annotated[str, AfterValidator(_checked_variable)] | None = None
    """The environment variable that holds the key. Without it, no key is sent."""
    prompt: str | None = None
    """A file with the prompt's template."""
    answer: Annotated[Literal["schema", "marked"], among("schema", "marked")] = "schema"
    """Whether the reply follows a JSON schema, or is free text that ends with a marked final answer."""
    temperature: Annotated[_Amount, Field(le=2)] | None = None
    """The default is the endpoint's."""
    max_tokens: Annotated[WholeNumber, Field(ge=1, le=1_000_000)] = 2048
    """The most tokens in one reply, with its reasoning."""
    reasoning_effort: Annotated[str, Field(pattern=r"^\w{1,20}$")] | None = None
    """Passed on to the endpoint, such as "low"."""
    reasoning_length: Annotated[WholeNumber, Field(ge=1, le=100_000)] | None = None
    """The most characters of reasoning that the schema allows."""
    history: Annotated[WholeNumber, Field(ge=0, le=100_000)] = 200
    """How many of the latest events the prompt tells."""
    enum_limit: Annotated[WholeNumber, Field(ge=0, le=100_000)] = PORTABLE_ENUM_VALUES
    """The most moves that the schema lists. Above the default, the limits on their text are lifted too."""
    input_price: Annotated[_Amount, Field(le=1e9)] | None = None
    """The price of a million tokens of prompt."""
    output_price: Annotated[_Amount, Field(le=1e9)] | None = None
    """The price of a million tokens of reply."""
    timeout_s: Annotated[_Amount, Field(gt=0, le=86_400)] = 600
    """How long to wait for a reply, before that counts as an outage."""
    attempts: Annotated[WholeNumber, Field(ge=1, le=1000)] = 6
    """How often a request is sent during an outage, before the run stops."""

    @classmethod
    def table_from_text(cls, typed: str) -> dict[str, Any]:
        """Any `,word=` ends a value, so that a mistaken `,key=…` is refused, and is not sent as the url."""
        bot, *rest = re.split(r",\s*([\w.-]+)\s*=", typed)
        return {
            "bot": bot,
            **{key.lower(): value.strip() for key, value in zip(rest[::2], rest[1::2], strict=True)},
        }

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if not (self.model and self.model.isprintable()) or "," in self.model:
            raise InputError(f"write a model as llm:MODEL,url={_EXAMPLE_URL}")
        if (self.input_price is None) != (self.output_price is None):
            raise InputError("give both input_price and output_price, or neither")
        if self.reasoning_length and self.answer != "schema":
            raise InputError("reasoning_length: is part of the schema, so it needs answer=schema")
        return self

    @property
    def model(self) -> str:
        return self.bot.partition(":")[2].strip()

    def changes(self) -> list[str]:
        shown = {"temperature": self.temperature, "effort": self.reasoning_effort}
        return [
            *([PurePath(self.prompt.replace("\\", "/")).stem] if self.prompt else []),
            *(f"{key}={value}" for key, value in shown.items() if value is not None),
            *super().changes(),
        ]
