import copy
import dataclasses
import inspect
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import qsim as q
from qsim.model.nodes import NODE_TYPES
from tests.model.samples import everything, line, mistakes, model


def test_constructors_and_data_give_one_model():
    built = q.Model(
        q.Source("door", arrival=q.Exp(mean=2), to="desk"),
        q.Server("desk", units=3, service=q.Lognormal(mean=5, sd=2), to="out"),
        q.Sink("out"),
    )
    read = model("units: 3, service: {lognormal: [5, 2]}", "arrival: {exp: 2}")
    assert built == read
    assert hash(built) == hash(read)


def test_a_constructor_and_a_file_report_the_same_mistakes():
    built = mistakes(q.Server, "desk", unit=2, queue=-1, service={"exp": 0})
    read = mistakes(model, "unit: 2, queue: -1, service: {exp: 0}, to: null")
    assert len(built) == 4
    assert sorted(built) == sorted(read)


def test_a_model_with_every_type_of_node_runs():
    whole = everything()
    assert {node.type for node in whole.nodes} == set(NODE_TYPES)
    assert q.run(whole)["run.time"] == 1440


def test_a_model_survives_pickling_copying_and_plain_data():
    whole = everything()
    for twin in (pickle.loads(pickle.dumps(whole)), copy.deepcopy(whole)):
        assert twin == whole
        assert twin.to_dict() == whole.to_dict()
    assert q.Model.from_dict(whole.to_dict()) == whole


def test_parameters_and_durations_in_a_constructor_wait_for_the_model():
    desk = q.Server("desk", units="$c", service=q.Exp(mean="90 s"), to="desk")
    [held] = q.Model(desk, params={"c": 3}, time_unit="min").nodes
    assert (held.units, held.service.mean) == (3, 1.5)
    assert len(mistakes(q.Model, desk)) == 2


@pytest.mark.parametrize("array", [np.array, pd.Series])
def test_numpy_numbers_and_arrays_become_plain_data(array):
    door = q.Source("door", times=array([2.0, 1.0]), max=np.int32(5), to="out")
    [saved, _] = q.Model(door, q.Sink("out")).to_dict()["nodes"]
    assert repr((saved["times"], saved["max"])) == "([1.0, 2.0], 5)"


def test_nothing_in_a_model_can_be_changed():
    data = line(door="attrs: {size: 1}")
    door = q.Model.from_dict(data).nodes[0]
    data["nodes"][0]["attrs"]["size"] = 2
    assert door.attrs == {"size": 1}
    with pytest.raises(TypeError):
        door.attrs["size"] = 3
    with pytest.raises(dataclasses.FrozenInstanceError):
        door.max = 3


def test_a_mean_cannot_be_given_without_its_name():
    assert "by its name" in mistakes(q.Exp, 2)[0]


@pytest.mark.parametrize(
    ("distribution", "mean"),
    [
        (q.Const(value=3), 3),
        (q.Exp(rate=4), 0.25),
        (q.Uniform(low=1, high=4), stats.uniform(1, 3).mean()),
        (q.Tri(low=1, mode=2, high=5), stats.triang(0.25, 1, 4).mean()),
        (q.Normal(mean=1, sd=2), stats.truncnorm(-0.5, math.inf, 1, 2).mean()),
        (q.Normal(mean=1, sd=0), 1),
        (q.Erlang(k=3, mean=2), 2),
        (q.Gamma(shape=2, scale=3), stats.gamma(2, scale=3).mean()),
        (q.Weibull(shape=1.5, scale=2), stats.weibull_min(1.5, scale=2).mean()),
        (q.Empirical(values=[[1, 3], [5, 1]]), 2),
    ],
    ids=str,
)
def test_expected_is_the_mean_of_what_is_drawn(distribution, mean):
    assert distribution.expected == pytest.approx(mean)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Discipline: LIFO", "discipline: lifo"),
        ("onClose: Finish", "on_close: finish"),
        ("on-close: finish", "on_close: finish"),
        ("discipline: FCFS", "discipline: fifo"),
        ("units: '3'", "units: 3"),
        ("units: 3.0", "units: 3"),
        ("queue: .inf", ""),
        ("queue: Infinity", ""),
        ("queue: unlimited", ""),
        ("queue: null", ""),
        ("service: {const: 4}", "service: 4"),
        ("service: {Exp: [4]}", "service: {exp: {mean: 4}}"),
        ("service: {tri: [1, 2, 3]}", "service: {tri: {high: 3, low: 1, mode: 2}}"),
        ("service: {choice: {1: 1, 2: 3}}", "service: {mix: [[1, 1], [2, 3]]}"),
        ("to: {by: kind, map: {1: out}}", "to: {by: attr, key: kind, map: {'1': out}}"),
        ("to: {least: [out]}", "to: {least: [{to: out, extra: 0}], count: work}"),
    ],
)
def test_two_spellings_of_a_field_give_one_model(typed, clean):
    assert model(typed) == model(clean)


def test_the_camel_case_of_cc_des_is_read():
    assert model(door="onFull: block").nodes[0].on_full == "block"


def test_the_extras_of_cc_des_change_no_figure():
    extras = model("label: Mill, x: 1, y: -2.5", "onFull: drop", top="id: m1")
    assert (extras.nodes[1].label, extras.nodes[1].y) == ("Mill", -2.5)
    assert dict(q.run(extras, until=9)) == pytest.approx(dict(q.run(model(), until=9)), nan_ok=True)


@pytest.mark.parametrize(
    ("unit", "word", "per"), [("min", "hour", 60), ("h", "Day", 24), ("months", "month", 1)]
)
def test_a_unit_alone_is_one_of_it(unit, word, per):
    read = model(door=f"arrival: null, rate: 3, per: {word}", top=f"time_unit: {unit}")
    assert read.nodes[0].per == per


def test_names_keep_their_letter_case():
    assert "did you mean 'out'" in mistakes(model, "to: Out")[0]


def test_help_shows_the_keywords_of_a_constructor():
    q.Uniform(low=1, high=2)
    assert str(inspect.signature(q.Uniform)) == (
        "(*, min: float | None = None, max: float | None = None, low: float, high: float)"
    )
    assert str(inspect.signature(q.Delay)).startswith("(name: str, *, label:")
