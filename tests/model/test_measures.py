"""The names of a measure's metrics."""

import qsim as q
from tests.model.samples import model


def measured(fields):
    measures = f"measures: {{sl: {{of: wait, at: desk, {fields}}}}}"
    return model(top=f"time_unit: min, run: {{until: 9}}, {measures}")


def shares(fields):
    return [name for name in q.run(measured(fields)) if name.startswith("sl.within")]


def test_endless_digits_are_cut_to_six():
    names = ["sl.within.0.333333", "sl.within.0.1234567", "sl.within.2"]
    assert shares("within: [1/3, 0.1234567, 120 s]") == names


def test_bounds_that_would_look_alike_keep_their_digits():
    assert shares("within: [1/3, 0.333333]") == [f"sl.within.{1 / 3}", "sl.within.0.333333"]


def test_a_metric_can_be_asked_for_by_any_of_its_names():
    for name in ("sl.within.20s", "sl.within.0.333333", f"sl.within.{1 / 3}"):
        assert list(q.run(measured("within: [20 s]"), metrics=[name]).values()) == [1]
