"""Puts the docstrings of a model's fields into its JSON Schema.

pydantic's `use_attribute_docstrings` does the same, but reads the source whenever a model is defined, which
slows down the start of every command.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import BaseModel


def describe_fields(schema: dict[str, Any], model: type[BaseModel]) -> None:
    """For a model's `json_schema_extra`."""
    for part in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        for name, text in _field_docstrings(part).items():
            if name in schema["properties"]:
                schema["properties"][name]["description"] = text


def _field_docstrings(model: type) -> dict[str, str]:
    return {
        field.target.id: inspect.cleandoc(after.value.value)
        for field, after in pairwise(_classes_in(model.__module__)[model.__name__].body)
        if isinstance(field, ast.AnnAssign) and isinstance(field.target, ast.Name)
        if isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
        if isinstance(after.value.value, str)
    }


@cache
def _classes_in(module: str) -> dict[str, ast.ClassDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
