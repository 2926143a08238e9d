"""What each distribution states of itself, against its draws and against SciPy."""

import itertools
from contextlib import suppress

import pytest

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
