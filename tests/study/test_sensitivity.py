import pytest

import qsim as q
from tests.study.models import queue


def wait(gap, service):
    return service**2 / (gap - service)


def assert_near(found, truth):
    assert abs(found.mean - truth) < 2 * found.half_width < 0.25 * abs(truth)


def test_times_move_as_a_whole_on_common_seeds():
    found = q.sensitivity(queue(until=5000, warmup=200), metrics="desk.wait.mean")
    assert found.inputs == dict.fromkeys(["door.arrival", "desk.service"], ("-10%", "+10%"))
    arrival, service = (each["desk.wait.mean"] for each in found.effects.values())
    assert_near(service.low, wait(2, 0.9) - 1)
    assert_near(service.high, wait(2, 1.1) - 1)
    assert_near(arrival.low, wait(1.8, 1) - 1)
    assert service.high.half_width < found.base["desk.wait.mean"].half_width


@pytest.mark.parametrize(
    "service",
    [
        2,
        "1 + exp(1)",
        {"attr": "size"},
        {"mix": [[1, 1], [{"exp": 3}, 1]]},
        {"by": "kind", "map": {"item": {"gamma": {"mean": 2, "sd": 1}, "max": 9}}},
        lambda sim: 2,
    ],
    ids=["constant", "text", "attribute", "mix", "table", "function"],
)
def test_any_form_of_time_is_scaled(service):
    changes = {
        "desk.service": service,
        "door.attrs.size": {"exp": 1},
        "door.max": 5,
        "run.until": "empty",
    }
    found = q.sensitivity(
        queue().with_values(changes),
        metrics="desk.service.mean",
        by=0.25,
        replications=3,
        workers=1,
    )
    effect, base = (
        found.effects["desk.service"]["desk.service.mean"],
        found.base["desk.service.mean"],
    )
    assert (effect.low.mean, effect.high.mean) == pytest.approx((-base.mean / 4, base.mean / 4))


def test_a_rate_and_the_steps_of_a_route_move_too():
    model = q.Model(
        q.Source("door", rate={"step": 5, "values": [10, 30]}, kind="a", to="next"),
        q.Server("desk", units=99, to="next"),
        q.Sink("out"),
        kinds={"a": {"route": [{"at": "desk", "service": 2}, "out"]}},
        run={"until": 10},
    )
    effects = q.sensitivity(model, metrics=["door.made", "desk.service.mean"]).effects
    assert_near(effects["door.rate"]["door.made"].high, 20)
    assert effects["desk.service"]["desk.service.mean"].low.mean == pytest.approx(-0.2)


def test_a_parameter_that_must_be_whole_moves_by_one():
    params = {"params": {"c": 1, "n": 3, "work": 1, "idle": 0}}
    uses = {"desk.units": "$c", "desk.queue": "$n", "desk.service": {"exp": "$work + $idle"}}
    with pytest.warns(q.StudyWarning) as warned:
        found = q.sensitivity(
            queue().with_values(params | uses), metrics="out.count", replications=2
        )
    assert [found.inputs[name] for name in ("c", "n", "work")] == [(None, 2), (2, 4), (0.9, 1.1)]
    assert found.effects["c"]["out.count"].low is None
    assert [str(each.message)[:18] for each in warned][:2] == [
        "c cannot move down",
        "idle cannot move b",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": {"desk.units": [1]}}, "a low and a high"),
        ({"vary": {"desk.units": [0, 2]}}, "at least 1"),
        ({"by": 10}, "0.1 for 10%"),
        ({"metrics": "desk.wiat.mean"}, "desk.wait.mean"),
    ],
)
def test_a_bad_request_is_refused(options, words):
    with pytest.raises((ValueError, KeyError), match=words):
        q.sensitivity(queue(), **options)


def test_a_move_that_overloads_a_station_gets_a_warning():
    with pytest.warns(q.StudyWarning, match="with desk.service.mean high: .*'desk'"):
        q.sensitivity(queue(until=2000), {"desk.service.mean": (0.5, 3)}, replications=3)
