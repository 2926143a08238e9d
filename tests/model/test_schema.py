from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from qsim.formats.yaml import parse_value
from qsim.model.schema import json_schema
from tests.model.samples import EVERYTHING, everything, fields_in, line

SCHEMA = json_schema()
EXAMPLES = [file for file in files("qsim.examples").iterdir() if file.name.endswith(".yaml")]
validator = Draft202012Validator(SCHEMA)


def test_the_schema_is_valid_and_describes_every_field():
    Draft202012Validator.check_schema(SCHEMA)
    fields = list(fields_in(SCHEMA))
    assert {"units", "mtbf", "oneway", "onFull"} <= dict(fields).keys()
    assert [name for name, field in fields if not field.get("description")] == []


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.name)
def test_the_schema_accepts_the_bundled_examples(file):
    assert validator.is_valid(parse_value(file.read_text(encoding="utf-8")))


def test_the_schema_accepts_every_form_as_typed_and_as_saved():
    assert validator.is_valid(parse_value(EVERYTHING))
    assert validator.is_valid(everything().to_dict())


@pytest.mark.parametrize(
    "desk", ["unit: 2", "units: 0", "to: null", "discipline: first", "service: {tri: [1, 2]}"]
)
def test_the_schema_rejects_a_faulty_field(desk):
    assert not validator.is_valid(line(desk))
