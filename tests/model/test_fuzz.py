"""Any data gives a model that can be saved, or a ModelError."""

import json
import math

from hypothesis import given, settings
from hypothesis import strategies as st

import qsim as q
from qsim.formats.yaml import parse_value
from tests.model.samples import EVERYTHING, everything

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)
DATA, MODEL = parse_value(EVERYTHING), everything()


def pieces(data, path=()):
    yield path, data
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from pieces(data[key], (*path, key))


def replaced(data, path, value):
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = replaced(data[path[0]], path[1:], value)
    return copy


PATHS, PARTS = zip(*pieces(DATA), strict=True)
KEYS = st.sampled_from(sorted({step for path in PATHS for step in path}, key=str))
EXTREMES = [None, True, 0, -1, 0.5, 1e-320, 1e100, 10**400, math.inf, math.nan, "", "\ud800", b"x"]
VALUES = st.recursive(
    st.sampled_from(EXTREMES) | st.sampled_from(PARTS) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)


def check(function, argument):
    try:
        model = function(argument)
    except q.ModelError as error:
        assert str(error).encode(errors="strict")
    else:
        assert q.Model.from_dict(json.loads(json.dumps(model.to_dict(), allow_nan=False))) == model


@seeded
@given(st.sampled_from(PATHS), VALUES)
def test_any_piece_of_a_model_may_be_replaced_by_anything(path, value):
    check(q.Model.from_dict, replaced(DATA, path, value))


def dotted(path):
    steps = (
        (DATA["nodes"][path[1]]["name"], *path[2:]) if path[:-1] and path[0] == "nodes" else path
    )
    return ".".join(map(str, steps))


@seeded
@given(st.dictionaries(st.sampled_from(PATHS).map(dotted) | KEYS, VALUES, min_size=1, max_size=2))
def test_any_path_may_be_set_to_anything(changes):
    check(MODEL.with_values, changes)
