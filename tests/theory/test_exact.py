"""Closed forms against textbook values, slower ways of working them out, and the simulation."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

import qsim as q


def exp(mean):
    return q.Exp(mean=mean)


def station(rate, service, measures=None, **fields):
    return q.Model(
        q.Source("door", rate=rate, to="desk"),
        q.Server("desk", service=service, to="out", **fields),
        q.Sink("out"),
        measures=measures or {},
    )


def split(**weights):
    return [{"to": name, "p": weight} for name, weight in weights.items()]


def terminals(users, **cpu):
    return q.Model(
        q.Burst("users", count=users, to="think"),
        q.Delay("think", time=4, to="cpu"),
        q.Server("cpu", to=split(think=1, disk=3), **{"service": exp(0.1)} | cpu),
        q.Server("disk", service=exp(0.15), to="cpu"),
    )


REWORK = q.Model(
    q.Source("door", rate=0.5, to="make"),
    q.Server("make", service=exp(2.4), units=2, to="cool"),
    q.Delay("cool", time=3, to="test"),
    q.Server("test", service=exp(0.8), to=split(make=0.2, out=0.8)),
    q.Sink("out"),
)
WAITS = {"w": {"of": "wait", "at": "desk", "over": "all", "within": [1], "percentiles": [90]}}


def assert_figures(model, expected, rel=1e-9):
    solution = q.solve(model)
    assert {name: solution[name] for name in expected} == pytest.approx(expected, rel=rel)


def test_mm1_has_the_textbook_figures():
    expected = {
        "desk.utilization": 0.8,
        "desk.queue.average": 3.2,
        "desk.wait.mean": 4,
        "desk.wait.p95": 5 * math.log(0.8 / 0.05),
        "w.within.1": 1 - 0.8 * math.exp(-0.2),
        "out.cycle.mean": 5,
        "wip.average": 4,
    }
    assert_figures(station(0.8, exp(1), WAITS), expected)


@pytest.mark.parametrize(("units", "erlangs"), [(3, 2.5), (200, 190), (50_000, 49_800)])
def test_erlang_b_and_c_hold_for_any_number_of_units(units, erlangs):
    lost = 1.0
    for count in range(1, units + 1):  # Erlang's recursion
        lost = erlangs * lost / (count + erlangs * lost)
    delayed = units * lost / (units - erlangs * (1 - lost))
    loss = station(erlangs, q.Uniform(low=0, high=2), units=units, queue=0)
    assert_figures(loss, {"out.throughput": erlangs * (1 - lost)}, rel=1e-8)
    waiting = station(erlangs, exp(1), units=units)
    assert_figures(waiting, {"desk.wait.mean": delayed / (units - erlangs)}, rel=1e-8)


@pytest.mark.parametrize("load", [0.5, 1, 3])
def test_a_limited_queue_has_a_truncated_geometric_length(load):
    weights = load ** np.arange(101.0)
    shares = weights / weights.sum()
    expected = {"wip.average": shares @ np.arange(101), "out.throughput": 1 - shares[0]}
    assert_figures(station(load, exp(1), queue=99), expected)


@pytest.mark.parametrize(
    ("service", "reference"),
    [
        (q.Uniform(low=1, high=3), stats.uniform(1, 2)),
        (q.Tri(low=1, mode=2, high=5), stats.triang(0.25, 1, 4)),
        (q.Normal(mean=1, sd=2), stats.truncnorm(-0.5, np.inf, 1, 2)),
        (q.Erlang(k=3, mean=1.5), stats.gamma(3, scale=0.5)),
        (q.Gamma(shape=0.5, scale=3), stats.gamma(0.5, scale=3)),
        (q.Weibull(shape=0.7, scale=2), stats.weibull_min(0.7, scale=2)),
        (q.Lognormal(mean=2**0.5, sd=2**0.5), stats.lognorm(math.log(2) ** 0.5)),
        (q.Poisson(mean=2), stats.poisson(2)),
        ({"empirical": [[0, 3], [1, 1]]}, stats.bernoulli(0.25)),
        ({"mix": [[0, 3], [1, 1]]}, stats.bernoulli(0.25)),
    ],
)
def test_mg1_follows_pollaczek_and_khinchine(service, reference):
    wait = 0.2 * reference.moment(2) / (2 * (1 - 0.2 * reference.mean()))
    assert_figures(station(0.2, service), {"desk.wait.mean": wait})


@pytest.mark.parametrize(("units", "erlangs"), [(2, 3), (5000, 5100)])
def test_erlang_a_is_an_infinite_server_when_patience_is_as_long_as_service(units, erlangs):
    present = np.arange(2 * units + 50)
    queue = stats.poisson(erlangs).pmf(present) @ np.maximum(present - units, 0)
    model = station(erlangs, exp(1), WAITS, units=units, renege={"after": exp(1)})
    expected = {"wip.average": erlangs, "w.mean": queue / erlangs, "desk.queue.average": queue}
    assert_figures(model, expected, rel=1e-8)


def test_a_jackson_network_is_solved_station_by_station():
    # 0.625 jobs a unit pass each station: M/M/2 at a load of 3/4, a delay, M/M/1 at 1/2.
    wip = 2 * 0.75 / (1 - 0.75**2) + 0.625 * 3 + 1
    assert_figures(REWORK, {"test.throughput": 0.625, "out.cycle.mean": wip / 0.5})


@pytest.mark.parametrize("users", [1, 7, 3000])
def test_a_closed_network_agrees_with_mean_value_analysis(users):
    demands, lengths = np.array([0.4, 0.45]), np.zeros(2)
    for count in range(1, users + 1):
        times = demands * (1 + lengths)
        cycles = count / (4 + times.sum())
        lengths = cycles * times
    expected = {
        "think.throughput": cycles,
        "cpu.present.average": lengths[0],
        "disk.response.mean": times[1] / 3,
    }
    assert_figures(terminals(users), expected, rel=1e-8)


def test_a_closed_network_with_thousands_of_units_agrees_with_its_birth_and_death_chain():
    machines, fitters = 6000, 2000
    ratios = ((machines - down) / 2 / min(down + 1, fitters) for down in range(machines))
    logs = np.array(list(itertools.accumulate(map(math.log, ratios), initial=0)))
    weights = np.exp(logs - logs.max())
    waiting = np.average(np.maximum(np.arange(machines + 1) - fitters, 0), weights=weights)
    model = q.Model(
        q.Delay("up", time=exp(2), to="shop"),
        q.Server("shop", service=exp(1), units=fitters, initial=machines, to="up"),
    )
    assert_figures(model, {"shop.queue.average": waiting}, rel=1e-8)


SOLVED = {
    "M/M/c": station(2, exp(1), WAITS, units=3),
    "M/M/c/K": station(3, exp(1), WAITS, units=2, queue=3, discipline="lifo"),
    "M/G/1": station(0.5, q.Hyperexp(mean=1, sd=2), discipline="random"),
    "loss": station(3, 1, units=2, queue=0),
    "sharing": station(1.2, q.Uniform(low=0, high=2), WAITS, units=2, discipline="sharing"),
    "limited sharing": station(3, 1, units=2, queue=2, discipline="sharing"),
    "Erlang A": station(4, exp(1), WAITS, units=3, renege={"after": exp(2)}),
    "Erlang A to a sink": station(4, exp(1), queue=4, renege={"after": exp(2), "to": "out"}),
    "Jackson": REWORK,
    "closed": terminals(10, service=exp(0.2), units=2),
    "closed, shared": terminals(10, service=0.1, discipline="sharing"),
}


@pytest.mark.parametrize("name", SOLVED)
def test_every_exact_figure_agrees_with_the_simulation(name):
    study = q.replicate(SOLVED[name], until=20_500, warmup=500, replications=20, seed=1)
    for metric, exact in q.solve(SOLVED[name]).items():
        estimate = study[metric]
        binning = 0.005 if metric[-2:].isdigit() else 1e-9
        allowed = 4.5 * estimate.sd / math.sqrt(estimate.n) + binning * exact
        assert abs(estimate.mean - exact) <= allowed, metric


MM1 = station(0.5, exp(1))


@pytest.mark.parametrize(
    ("model", "changes", "words"),
    [
        (MM1, {"door.rate": 1}, "its load is 1"),
        (MM1, {"door.rate": {"step": 1, "values": [0.1, 0.9]}}, "steady rate"),
        (MM1, {"door.rate": None, "door.arrival": 2}, "Poisson"),
        (MM1, {"door.batch": 2}, "batch"),
        (MM1, {"door.max": 10}, "max"),
        (MM1, {"door.rate_factor": exp(1)}, "rate_factor"),
        (MM1, {"door.attrs": {"service": 1}}, "attribute 'service'"),
        (MM1, {"desk.set": {"service": 1}}, "attribute 'service'"),
        (MM1, {"door.on_full": "block", "desk.queue": 2}, "not Poisson"),
        (MM1, {"desk.service": 1, "desk.units": 2}, "several units"),
        (MM1, {"desk.service": 1, "desk.queue": 2}, "limited queue"),
        (MM1, {"desk.service": 1, "desk.to": split(desk=1, out=3)}, "exponential service"),
        (MM1, {"desk.service": {"by": "waiting", "at": [0, 2], "values": [1, 2]}}, "on a queue"),
        (MM1, {"desk.discipline": "shortest"}, "discipline"),
        (MM1, {"desk.renege": {"after": 2}}, "Erlang A"),
        (MM1, {"desk.balk": {"p": 0.1}}, "balk"),
        (MM1, {"desk.breakdown": {"mtbf": 9, "mttr": 1}}, "breakdown"),
        (MM1, {"desk.shifts": {"period": 4, "windows": [[0, 3]]}}, "shifts"),
        (MM1, {"desk.to": "desk"}, "never leave"),
        (REWORK, {"test.queue": 5}, "unlimited queue"),
        (REWORK, {"test.to": {"cycle": ["make", "out"]}}, "route"),
        (terminals(5), {"cpu.service": 0.1}, "exponential service"),
        (terminals(5), {"disk.to": "disk", "disk.discipline": "lifo"}, "never be served"),
        (terminals(5), {"disk.queue": 1}, "unlimited queue"),
        (terminals(5), {"disk.to": "disk", "cpu.to": "think", "disk.initial": 1}, "same circuit"),
    ],
)
def test_no_formula_is_given_for_a_model_that_it_does_not_describe(model, changes, words):
    changed = model.with_values(changes)
    with pytest.raises(q.ModelError, match="no closed form applies") as error:
        q.solve(changed)
    assert words in str(error.value)


def test_percentiles_of_the_wait_are_given_only_for_first_come():
    assert "desk.wait.p95" not in q.solve(station(0.5, exp(1), discipline="lifo"))
