"""A language model with its settings, and how one is found from what a user wrote."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from referee.build.manifest import Manifest
from referee.build.model_settings import ModelSettings
from referee.build.sources import Source
from referee.inputs.errors import located
from referee.inputs.secret_variables import withhold
from referee.match.usage import Prices
from referee.models.template import DEFAULT_TEMPLATE, read_template

PROMPT_VERSION = 2
"""It is part of every model's hash, so it must rise whenever the same position would give another request."""

_IN_THE_HASH = (
    *("model", "url", "answer", "temperature", "max_tokens"),
    *("reasoning_effort", "reasoning_length", "history", "enum_limit"),
)


@dataclass(frozen=True)
class Model:
    """All that decides what a model is asked. It holds the name of the key's variable, and never the key."""

    settings: ModelSettings
    template: str = DEFAULT_TEMPLATE

    @cached_property
    def hash(self) -> str:
        """Keys, prices and patience change no reply, so they are left out and may be changed freely."""
        chosen = {key: getattr(self.settings, key) for key in _IN_THE_HASH}
        return "llm-" + sha256(json.dumps([PROMPT_VERSION, chosen, self.template]).encode()).hexdigest()[:32]

    @property
    def prices(self) -> Prices | None:
        input_price, output_price = self.settings.input_price, self.settings.output_price
        return None if input_price is None or output_price is None else Prices(input_price, output_price)

    @property
    def label(self) -> str:
        """What messages call it."""
        return f"{self.settings.model} at {self.settings.url}"


def read_model(settings: ModelSettings, base: Path) -> Model:
    """The path of its template starts from `base`."""
    if settings.prompt is None:
        return Model(settings)
    path = base / os.path.expanduser(settings.prompt.replace("\\", "/"))  # noqa: PTH111 (`Path`'s can raise)
    with located(f"prompt: {path}: "):
        return Model(settings, read_template(path))


def find_model(settings: ModelSettings, base: Path, game: str | None) -> Source:
    """A model plays every game. This reads its template, but no key, and calls no address."""
    if settings.key_env:
        withhold(settings.key_env)
    model = read_model(settings, base)
    return Source(
        settings.name or settings.variant_name(settings.model),
        Manifest(run=[settings.bot], games=["*"]),
        version=model.hash,
        limits=settings.limits.without_clock(),
        details=model,
    )
