"""What each distribution states of itself, against its draws and against SciPy."""

import itertools
import json
import math
from contextlib import suppress

import jsonschema
import numpy as np
import pytest
from scipy import stats

import qsim as q
from qsim.model.distributions import Sampler
from qsim.model.fields.trees import value_tree
from qsim.model.schema import json_schema
from qsim.theory import loads
from qsim_core.streams import Stream

VALIDATOR = jsonschema.Draft202012Validator(json_schema())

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
    "gauss mean sd",
    "lognormal mu sigma",
    "gamma shape rate",
    "beta a b",
    "pert low mode high",
    "binomial n p",
    "geometric p",
    "pareto shape scale",
    "loglogistic shape scale",
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_extreme_parameter_runs_or_is_refused_by_node_and_field(spelling):
    key, *names = spelling.split()
    extremes = [0, 1e-100, 0.02, 1, 1e7, 1e100] if len(names) < 3 else [1e-100, 1, 1e100]
    refusals = []
    for values in itertools.product(extremes, repeat=len(names)):
        service = {key: dict(zip(names, values, strict=True))} | (
            {"min": 0} if key == "gauss" else {}
        )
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


def listed(values, weights):
    return stats.rv_discrete(values=(values, np.divide(weights, sum(weights))))()


def histogram(edges, weights):
    return stats.rv_histogram((weights, edges), density=False)()


def cut(discrete, low, high):
    values = np.arange(low, high + 1)
    return listed(values, discrete.pmf(values))


FAMILIES = [
    ({"exp": 3}, stats.expon(scale=3)),
    ({"exp": {"rate": 4}}, stats.expon(scale=0.25)),
    ({"uniform": [1, 4]}, stats.uniform(1, 3)),
    ({"tri": [1, 2, 5]}, stats.triang(0.25, 1, 4)),
    ({"normal": [1, 2]}, stats.truncnorm(-0.5, math.inf, 1, 2)),
    ({"gauss": [-1, 2]}, stats.norm(-1, 2)),
    ({"lognormal": [2**0.5, 2**0.5]}, stats.lognorm(math.log(2) ** 0.5)),
    ({"lognormal": {"mu": -1, "sigma": 0.8}}, stats.lognorm(0.8, scale=math.exp(-1))),
    ({"erlang": [3, 6]}, stats.gamma(3, scale=2)),
    ({"gamma": {"mean": 8, "sd": 4}}, stats.gamma(4, scale=2)),
    ({"gamma": {"shape": 0.3, "scale": 4}}, stats.gamma(0.3, scale=4)),
    ({"gamma": {"shape": 1, "rate": 4}}, stats.expon(scale=0.25)),
    ({"hyperexp": [2, 2]}, stats.expon(scale=2)),
    ({"weibull": [1.5, 3]}, stats.weibull_min(1.5, scale=3)),
    ({"beta": [2, 5]}, stats.beta(2, 5)),
    ({"beta": [0.3, 0.6], "low": -1, "high": 3}, stats.beta(0.3, 0.6, -1, 4)),
    ({"beta": [4, 0.7, 1, 3]}, stats.beta(4, 0.7, 1, 2)),
    ({"pert": [1, 2, 9]}, stats.beta(1.5, 4.5, 1, 8)),
    ({"pareto": [2.5, 3]}, stats.pareto(2.5, scale=3)),
    ({"pareto": [1.5, 3]}, stats.pareto(1.5, scale=3)),
    ({"loglogistic": [4, 2]}, stats.fisk(4, scale=2)),
    ({"poisson": 3}, stats.poisson(3)),
    ({"poisson": 40}, stats.poisson(40)),
    ({"integer": [-2, 5]}, stats.randint(-2, 6)),
    ({"integer": [0, 3 * 10**9]}, stats.randint(0, 3 * 10**9 + 1)),
    ({"geometric": 0.25}, stats.geom(0.25)),
    ({"binomial": [12, 0.3]}, stats.binom(12, 0.3)),
    ({"binomial": [21, 0.5]}, stats.binom(21, 0.5)),
    ({"binomial": [300, 0.9]}, stats.binom(300, 0.9)),
    ({"binomial": [10**9, 5e-9]}, stats.binom(10**9, 5e-9)),
    ({"binomial": [10**9, 0.4]}, stats.binom(10**9, 0.4)),
]
LAWS = [
    *FAMILIES,
    ({"empirical": [[1, 1], [4, 3]]}, listed([1, 4], [1, 3])),
    ({"empirical": [4, 1, 4, 2]}, listed([1, 2, 4], [1, 1, 2])),
    ({"empirical": [7, 1, 2], "interpolate": True}, histogram([1, 2, 7], [1, 1])),
    ({"empirical": [[1, 1], [2, 3], [7, 0]], "interpolate": True}, histogram([1, 2, 7], [4, 3])),
    ({"empirical": [7, 1, 2], "interpolate": True, "max": 3}, histogram([1, 2, 3], [5, 1])),
    ({"empirical": [4, 1, 9, 4, 2], "min": 2, "max": 4}, listed([2, 4], [1, 2])),
    ({"exp": 5, "max": 20}, stats.truncexpon(4, scale=5)),
    ({"exp": 5, "min": 2}, stats.expon(2, 5)),
    ({"exp": 1, "min": 18}, stats.expon(18)),  # one draw in 66 million
    ({"hyperexp": [2, 2], "max": 4}, stats.truncexpon(2, scale=2)),
    ({"gauss": [0, 1], "min": -1, "max": 2}, stats.truncnorm(-1, 2)),
    ({"gauss": [0, 1], "max": -5}, stats.truncnorm(-math.inf, -5)),
    ({"normal": [1, 2], "max": 2}, stats.truncnorm(-0.5, 0.5, 1, 2)),
    ({"tri": [0, 2, 4], "max": 1}, stats.triang(1)),
    ({"pareto": [0.5, 1], "max": 100}, stats.truncpareto(0.5, 100)),
    ({"pareto": [2.2, 1], "min": 2}, stats.pareto(2.2, scale=2)),
    ({"pareto": [1.5, 1], "min": 2}, stats.pareto(1.5, scale=2)),
    ({"poisson": 3, "min": 1, "max": 4.5}, cut(stats.poisson(3), 1, 4)),
    ({"poisson": 3, "min": 15, "max": 18}, cut(stats.poisson(3), 15, 18)),
    (
        {"mix": [[{"uniform": [0, 4]}, 1], [{"uniform": [1, 2]}, 1], [9, 5]], "max": 2},
        histogram([0, 1, 2], [1, 5]),
    ),
    ({"scipy": {"name": "burr12", "c": 2, "d": 3, "scale": 4}}, stats.burr12(2, 3, scale=4)),
    ({"scipy": {"name": "expon"}, "min": 1, "max": 3}, stats.truncexpon(2, 1)),
    ({"scipy": {"name": "nbinom", "n": 3, "p": 0.2, "loc": 1}}, stats.nbinom(3, 0.2, 1)),
    ({"scipy": stats.poisson(3), "max": 2}, cut(stats.poisson(3), 0, 2)),
    (stats.t(7, 1, scale=2), stats.t(7, 1, 2)),
    (stats.gamma(0.2), stats.gamma(0.2)),
    (listed([0.5, 2], [1, 3]), listed([0.5, 2], [1, 3])),
]
SIZE, LEVEL = 100_000, 1e-4


def each(laws):
    return pytest.mark.parametrize(
        ("written", "reference"),
        laws,
        ids=[str(law)[:50].partition(" at 0x")[0] for law, _ in laws],
    )


def read(written):
    return q.Source("door", rate=1, attrs={"x": written}, to="out").attrs["x"]


def follows(draws, reference):
    """A chi-square test on classes that are narrow in the tails."""
    shares = [0.0005, 0.003, *np.linspace(0.02, 0.98, 25), 0.997, 0.9995]
    edges = np.unique(reference.ppf(shares))
    edges = edges[reference.sf(edges) > 1e-4]
    seen = np.bincount(np.searchsorted(edges, draws), minlength=len(edges) + 1)
    expected = len(draws) * np.diff(reference.cdf(edges), prepend=0, append=1)
    return stats.chisquare(seen, expected).pvalue > LEVEL


@each(LAWS)
def test_a_distribution_states_its_mean_variance_and_support(written, reference):
    law = read(written)._law()
    is_tabulated = "scipy" in str(written)
    moments = pytest.approx(reference.stats(), rel=5e-5 if is_tabulated else 1e-7)
    assert (law.mean, law.variance) == moments
    assert law.support == reference.support()


@each(LAWS)
def test_a_distribution_is_saved_as_data_and_read_back(written, reference):
    model = q.Model(q.Source("door", rate=1, attrs={"x": written}, to="out"), q.Sink("out"))
    data = json.loads(json.dumps(model.to_dict()))
    assert q.Model.from_dict(data) == model
    VALIDATOR.validate(data)


@each([(written, reference) for written, reference in LAWS if reference.support()[0] >= 0])
def test_the_times_of_a_run_follow_the_distribution(written, reference):
    """The constant gives the model ticks that are not its unit."""
    edges = np.unique(reference.ppf([0.002, 0.1, 0.3, 0.5, 0.7, 0.9, 0.998])).tolist()
    model = q.Model(
        q.Burst("door", count=SIZE, to="walk"),
        q.Delay("walk", time=written, to="out"),
        q.Delay("unused", time=0.1, to="out"),
        q.Sink("out"),
        measures={
            f"m{at}": {"of": "cycle", "at": "out", "within": [edge]}
            for at, edge in enumerate(edges)
        },
    )
    result = q.run(model, until="empty", metrics=["m*.within.*"])
    for share, chance in zip(dict(result).values(), reference.cdf(edges), strict=True):
        assert stats.binomtest(round(share * SIZE), SIZE, min(chance, 1)).pvalue > LEVEL


@each([law for law in LAWS if isinstance(read(law[0])._law().sampler, Sampler)])
def test_a_block_of_draws_follows_the_distribution(written, reference):
    draws = Stream(1)._sample(SIZE, *read(written)._law().sampler.row)
    assert follows(draws, reference)
    assert reference.support()[0] <= draws.min() <= draws.max() <= reference.support()[1]


@each(FAMILIES)
def test_single_draws_follow_the_distribution_and_give_nan_for_nonsense(written, reference):
    name, fields = read(written)._family
    parameters = [getattr(read(written), field) for field in fields]
    assert follows(Stream(1)._sample_singly(SIZE, name, parameters), reference)
    for at in range(len(parameters)):
        changed = [*parameters[:at], math.nan, *parameters[at + 1 :]]
        assert np.isnan(Stream(1)._sample_singly(1, name, changed)).all()
    extremes = [-math.inf, -1, 0, 5e-324, 1e-200, 0.5, 1, 1e12, 1e100, math.inf]
    for changed in itertools.product(extremes, repeat=len(parameters)):
        if not np.isnan(draws := Stream(1)._sample_singly(3, name, changed)).all():
            assert not np.isnan(draws).any()


def test_a_single_hyperexponential_draw_has_two_balanced_phases():
    def cdf(x):
        return 0.8 * stats.expon.cdf(x, scale=1 / 1.6) + 0.2 * stats.expon.cdf(x, scale=1 / 0.4)

    draws = Stream(1)._sample_singly(SIZE, "hyperexp", (1, math.sqrt(17 / 8)))
    assert stats.kstest(draws, cdf).pvalue > LEVEL


@pytest.mark.parametrize(
    "reference", [stats.burr12(2, 3), stats.cauchy(), stats.gamma(0.1), stats.triang(0.3)]
)
def test_a_table_is_as_accurate_as_stated(reference):
    shares, values = np.frombuffer(read(reference)._law().sampler.parameters).reshape(-1, 2).T
    tails = np.geomspace(1e-9, 0.5, 5000)
    for wanted in (tails, 1 - tails):
        found = reference.cdf(np.interp(wanted, shares, values))
        assert (np.abs(found - wanted) < 1e-5 * tails + 3e-10).all()


def test_a_distribution_of_the_users_own_becomes_data():
    own = stats.rv_histogram(([1, 3], [0, 2, 3]), density=False)
    assert value_tree(read(own)).mean == pytest.approx(1 / 4 + 2.5 * 3 / 4)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"exp": 1, "min": 50}, "fewer than one draw in"),
        ({"uniform": [0, 1], "min": 2}, "fewer than one draw in"),
        ({"exp": 1, "min": 2, "max": 2}, "fewer than one draw in"),
        ({"poisson": 3, "min": 1.2, "max": 1.8}, "fewer than one draw in"),
        ({"empirical": [1, 5], "min": 2, "max": 4}, "fewer than one draw in"),
        ({"const": 3, "max": 2}, "fewer than one draw in"),
        ({"exp": 1, "min": 3, "max": 2}, "min .3. is above max"),
        ({"exp": {"mean": 1, "max": 3}, "max": 2}, "given twice"),
        ({"attr": "size", "max": 2}, "beside a distribution"),
        ({"gauss": [5, 1]}, "add min: 0"),
        ({"lognormal": {"mean": 1, "sigma": 1}}, "either mean and sd, or mu and sigma"),
        ({"empirical": [1, [2, 3]]}, "value, weight"),
        ({"scipy": {"name": "bur12", "c": 1, "d": 1}}, "did you mean 'burr12'"),
        ({"scipy": {"name": "test"}}, "has no distribution"),
        ({"scipy": {"name": "rv_continuous"}}, "has no distribution"),
        ({"scipy": {"name": "expon.rvs"}}, "has no distribution"),
        ({"scipy": {"name": "burr12", "c": 1}}, "required; burr12 takes c, d, loc, scale"),
        ({"scipy": {"name": "expon", "mean": 1}}, "unknown field; expon takes loc, scale"),
        ({"scipy": {"name": "gamma", "a": -1}}, "out of range"),
        ({"scipy": {"name": "zipf", "a": 1.1}}, "too many likely values"),
        (stats.gamma, "frozen"),
    ],
)
def test_a_distribution_that_cannot_be_drawn_is_refused_by_node_and_field(written, message):
    with pytest.raises(q.ModelError, match=f"'walk', field 'time.*{message}"):
        q.Delay("walk", time=written, to="out")


def test_the_core_refuses_bounds_that_no_draw_meets_and_a_table_that_is_not_one():
    falling = np.array([0, 2, 1, 1], float).tobytes()
    for row in [("truncated exp", (1, 50, 60)), ("piecewise", falling), ("piecewise", b"")]:
        with pytest.raises(ValueError):
            Stream()._sample(1, *row)


def test_bounds_follow_parameters_and_outlast_a_change():
    walk = q.Delay("walk", time={"exp": 5, "max": "$most"}, to="out")
    model = q.Model(q.Burst("door", count=1, to="walk"), walk, q.Sink("out"), params={"most": 9})
    for change, (mean, most) in [
        ({"params.most": 7}, (5, 7)),
        ({"walk.time.max": 7}, (5, 7)),
        ({"walk.time.mean": 2}, (2, 9)),
        ({"walk.time.exp": 2}, (2, 9)),
    ]:
        assert model.with_values(change).nodes[1].time == q.Exp(mean=mean, max=most)


def test_a_time_without_a_mean_runs_but_has_no_load():
    desks = [q.Server(name, service={"pareto": [0.9, 1]}, to="out") for name in "ab"]
    door = q.Source("door", rate=0.01, to={"least": ["a", "b"], "count": "present"})
    model = q.Model(door, *desks, q.Sink("out"))
    assert q.run(model, until=1000)["out.count"] > 0
    assert all(math.isnan(station.load) for station in loads(model).stations)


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
