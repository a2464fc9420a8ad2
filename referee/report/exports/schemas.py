"""JSON Schemas, made from the models that read and write the files."""

import json

from pydantic import BaseModel

from referee.build.manifest import Manifest
from referee.tournament.results import Results
from referee.tournament.settings import TournamentSettings

_MODELS: dict[str, type[BaseModel]] = {
    "results": Results,
    "tournament": TournamentSettings,
    "manifest": Manifest,
}


def schemas() -> dict[str, str]:
    """By file name."""
    encoder = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": json.dumps(encoder | model.model_json_schema(), indent=1) + "\n"
        for name, model in _MODELS.items()
    }
