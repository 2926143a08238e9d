"""The manual names everything that a model can hold or report."""

import re
from pathlib import Path

import qsim as q
from qsim.model.nodes import NODE_TYPES
from qsim.model.schema import json_schema
from tests.model.samples import everything, fields_in

DOCS = Path(__file__).parents[2] / "docs"


def words_in_code(*pages):
    text = "".join((DOCS / f"{page}.md").read_text(encoding="utf-8") for page in pages)
    spans = re.findall(r"`([^`\n]+)`|^#+ (\w+)$", text, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(map("".join, spans))))


def test_the_manual_names_every_node_and_field():
    names = {*NODE_TYPES, *dict(fields_in(json_schema()))} - {"$schema", "id"}
    assert (
        names
        - words_in_code(
            "models",
            "factory",
            "service",
            "figures",
            "logic",
            "templates",
            "transport",
            "traces",
            "fitting",
        )
        == set()
    )


def test_the_manual_names_every_figure():
    metrics = [name for name in q.run(everything()) if not name.startswith("level.")]
    steps = {step for name in metrics for step in name.split(".")[1:]}
    assert steps - words_in_code("figures") <= {"a", "b", "box"}  # the kinds of that model
