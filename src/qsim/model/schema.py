"""The JSON Schema of model files, put together from the validators and the classes' docstrings."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from qsim.model.fields.data import to_data
from qsim.model.fields.part import Part, layout
from qsim.model.fields.validators import RecordField, Validator, object_schema
from qsim.model.model import Model
from qsim.model.nodes import Node
from qsim.model.reading import FORMAT, IGNORED, SAVED

_FILE = {"type": "string"}
_FOR = {
    "description": "A loop such as {i: 1..$n}, or a table's file.",
    "type": ["object", "string"],
}
_TEMPLATES = [
    {"type": "object", "properties": {"for": _FOR}, "required": ["for"]},
    {
        "type": "object",
        "properties": {"nodes": {"description": "A group of nodes.", "type": "array"}},
        "required": ["nodes"],
    },
    {
        "type": "object",
        "properties": {
            "include": {"description": "A model's file, beside this one or below it.", **_FILE},
            "name": {"description": "What the names of its nodes and variables start with."},
            "with": {"description": "New values for its parameters.", "type": "object"},
        },
        "required": ["include", "name"],
    },
]
"""The entries of `nodes` that are expanded. Any of their fields may be a parameter."""


def json_schema() -> dict[str, Any]:
    """The schema, with which editors complete and check a file. It has keywords in lower case
    only, and none of the checks between fields and between nodes."""
    definitions: dict[str, Any] = {}

    def reference(name: str, schema: Any) -> dict[str, str]:
        if name not in definitions:
            definitions[name] = None  # a validator may hold itself
            definitions[name] = expand(schema)
        return {"$ref": f"#/$defs/{name}"}

    def expand(piece: Any) -> Any:
        if isinstance(piece, Validator):
            return reference(piece.name, piece.schema) if piece.name else expand(piece.schema)
        if isinstance(piece, type):
            return reference(piece.__name__, _class_schema(piece))
        if isinstance(piece, Mapping):
            return {key: expand(value) for key, value in piece.items()}
        if isinstance(piece, list | tuple):
            return [expand(item) for item in piece]
        return to_data(piece) if isinstance(piece, Part) else piece

    model = expand(_class_schema(Model))
    nodes, kinds = (
        model["properties"][name]["allOf"][0]["anyOf"][0] for name in ("nodes", "kinds")
    )
    nodes["items"]["anyOf"] += _TEMPLATES
    kinds["properties"] = {
        "table": {
            "anyOf": [_FILE, kinds["additionalProperties"]],
            "description": "A file with a row for each step.",
        }
    }
    model["properties"] = {
        **{name: {"description": about, "type": "object"} for name, about in SAVED.items()},
        **{name: {"description": about} for name, about in IGNORED.items()},
        "format": {"description": "The version of the file format.", "const": FORMAT},
        **model["properties"],
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "qsim model",
        **model,
        "required": ["nodes"],
        "$defs": dict(sorted(definitions.items())),
    }


def _class_schema(cls: type) -> dict[str, Any]:
    _, validators, defaults = layout(cls)
    about = _field_descriptions(cls)
    keys = {
        name: RecordField(validators[name], about.get(name, ""), defaults[name])
        for name in validators
    }
    if issubclass(cls, Node):
        keys = {
            "type": RecordField(Validator(str, {"const": cls.type}), "The type of node."),
            **keys,
        }
    if "on_full" in keys:
        keys["onFull"] = keys["on_full"]  # as cc-des spells it
    return {"description": (cls.__doc__ or "").partition("\n")[0], **object_schema(keys)}


def _field_descriptions(cls: type) -> dict[str, str]:
    """From the "Args" sections of the class and its bases."""
    descriptions = {}
    for base in reversed(cls.__mro__):
        section = inspect.cleandoc(base.__doc__ or "").partition("\nArgs:\n")[2]
        for name, text in re.findall(r"^    (\w+): (.*(?:\n     .*)*)", section, re.MULTILINE):
            descriptions[name] = " ".join(text.split())
    return descriptions
