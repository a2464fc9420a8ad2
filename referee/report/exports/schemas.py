"""JSON Schemas, made from the models that read and write the files."""

import json

from pydantic import BaseModel

from referee.players.building.manifest import Manifest
from referee.report.document import Results
from referee.tournament.file import TournamentForm

_MODELS: dict[str, type[BaseModel]] = {"results": Results, "tournament": TournamentForm, "manifest": Manifest}


def schemas() -> dict[str, str]:
    """By file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": json.dumps(dialect | model.model_json_schema(), indent=1) + "\n"
        for name, model in _MODELS.items()
    }
