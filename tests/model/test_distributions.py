"""What each distribution states of itself, against its draws and against SciPy."""

import itertools
import math
from contextlib import suppress

import pytest
from scipy import stats

import qsim as q
from qsim.theory import loads

SPELLINGS = [
    "exp mean",
    "exp rate",
    "uniform low high",
    "tri low mode high",
    "normal mean sd",
    "lognormal mean sd",
    "erlang k mean",
    "gamma mean sd",
    "gamma shape scale",
    "weibull shape scale",
    "hyperexp mean sd",
    "poisson mean",
    "integer low high",
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_extreme_parameter_runs_or_is_refused_by_node_and_field(spelling):
    key, *names = spelling.split()
    extremes = [0, 1e-100, 0.02, 1, 1e7, 1e100] if len(names) < 3 else [1e-100, 1, 1e100]
    refusals = []
    for values in itertools.product(extremes, repeat=len(names)):
        service = {key: dict(zip(names, values, strict=True))}
        try:
            desk = q.Server("desk", service=service, initial=1, to="away")
            model = q.Model(desk, q.Delay("away", time=1, to="desk"))
            assert loads(model).stations[0].node == "desk"
            with suppress(q.ModelError):  # no formula applies
                q.solve(model)
            assert q.run(model, until=10)["wip.max"] == 1
        except q.ModelError as error:
            refusals.append(str(error))
    assert all("node 'desk', field 'service" in refusal for refusal in refusals)


LAWS = [
    ({"exp": {"rate": 4}}, stats.expon(scale=0.25)),
    ({"uniform": [1, 4]}, stats.uniform(1, 3)),
    ({"tri": [1, 2, 5]}, stats.triang(0.25, 1, 4)),
    ({"normal": [1, 2]}, stats.truncnorm(-0.5, math.inf, 1, 2)),
    ({"lognormal": [2**0.5, 2**0.5]}, stats.lognorm(math.log(2) ** 0.5)),
    ({"erlang": [3, 6]}, stats.gamma(3, scale=2)),
    ({"gamma": {"mean": 8, "sd": 4}}, stats.gamma(4, scale=2)),
    ({"weibull": [1.5, 3]}, stats.weibull_min(1.5, scale=3)),
    ({"empirical": [[1, 1], [4, 3]]}, stats.rv_discrete(values=([1, 4], [0.25, 0.75]))()),
    ({"poisson": 3}, stats.poisson(3)),
    ({"integer": [-2, 5]}, stats.randint(-2, 6)),
]


@pytest.mark.parametrize(("written", "reference"), LAWS, ids=[str(law) for law, _ in LAWS])
def test_a_distribution_states_its_mean_variance_and_support(written, reference):
    law = q.Source("door", rate=1, attrs={"x": written}, to="out").attrs["x"]._law()
    assert (law.mean, law.variance) == pytest.approx(reference.stats(), rel=1e-6)
    assert law.support == reference.support()


def test_an_integer_is_each_whole_number_equally_often():
    shares = {"of": "cycle", "at": "out", "within": [1.9, 2, 2.9, 3, 4]}
    model = q.Model(
        q.Burst("door", count=30_000, to="walk"),
        q.Delay("walk", time=q.Integer(low=2, high=4), to="out"),
        q.Sink("out"),
        measures={"m": shares},
    )
    result = q.run(model, until=10)
    found = [result[f"m.within.{bound}"] for bound in shares["within"]]
    assert found == pytest.approx([0, 1 / 3, 1 / 3, 2 / 3, 1], abs=4.5 * math.sqrt(2 / 9 / 30_000))
