"""Python functions in place of expressions, actions and routes."""

import pytest

import qsim as q
from tests.expr.shop import after, refusal, shop


def test_sim_offers_what_expressions_read():
    seen = []

    def look(sim):
        job, variables, desk = sim.job, sim.variables, sim.node("desk")
        seen.append((sim.now, sim.wip, sim.unit, sim.previous, sim.here.name, sim.params.k))
        seen.append((job.size, job.colour, job["due-date"], job.kind, job.priority, job.born))
        seen.append((variables.stock, variables.mode, list(variables.slots), dict(variables.price)))
        seen.append((variables.book[-1][job.size - 1], desk.waiting, desk.units))
        return job.size

    assert q.run(shop(desk={"service": look}))["out.last"] == 5
    assert seen == [
        (2, 0, 0, "", "desk", 4),
        (3, "red", 9, "item", 0, 2),
        (60, "day", [12, 15, 8], {"red": 5, "blue": 7}),
        (6, 0, 1),
    ]


def test_an_action_assigns_and_makes():
    def act(sim):
        sim.variables.stock -= sim.job.size
        sim.variables.price["red"] = 1
        sim.variables.mode = "night"
        sim.job.fresh, sim.job.kind, sim.job.unread = 7, "rush", "anything"
        sim.make("spare", 2)

    study = after(
        [act, "r = job.fresh + price.red + (mode == 'night')"],
        more=[{"type": "source", "name": "spare", "to": "out"}],
        kinds={"rush": {"priority": lambda sim: 1}},
    )
    names = "stock.now", "r.now", "out.count", "out.kinds.rush.count"
    assert [study[name] for name in names] == [57, 9, 3, 1]


@pytest.mark.parametrize("wrap", [lambda f: f, lambda f: q.Call(f, to=["desk", "out"])])
def test_a_function_picks_a_route(wrap):
    route = wrap(lambda sim: "desk" if sim.job.number % 2 else sim.node("out"))
    study = q.run(shop(door={"times": [0, 1, 2], "to": route}))
    assert (study["desk.arrived"], study["out.count"]) == (2, 3)


@pytest.mark.parametrize(
    "service",
    [
        {"if": lambda sim: sim.job.size > 2, "then": 3, "else": 1},
        {"by": lambda sim: sim.job.colour, "map": {"red": 3}},
        q.Uniform(low=lambda sim: sim.job.size, high=3),
    ],
)
def test_a_function_stands_inside_a_form(service):
    assert q.run(shop(desk={"service": service}))["desk.service.mean"] == 3


def test_functions_for_kind_and_priority_see_the_attributes():
    door = {
        "kind": lambda sim: "big" if sim.job.size > 2 else "small",
        "priority": lambda sim: sim.job.twice,
        "attrs": {"size": 3, "twice": lambda sim: 2 * sim.job.size * (sim.job.kind == "big")},
    }
    assert after("r = priority", door=door, kinds={"big": {}, "small": {}})["r.now"] == 6


def test_rng_and_state_start_afresh_with_each_replication():
    def service(sim):
        sim.state.calls = getattr(sim.state, "calls", 0) + 1
        return 10 * sim.state.calls + sim.rng.random()

    model = shop(door={"times": [0, 99]}, desk={"service": service})
    three = q.replicate(model, replications=3, workers=1).samples("desk.service.mean")
    assert all(15 < mean < 16 for mean in three)
    assert len(set(three)) == 3
    assert q.run(model, seed=3)["desk.service.mean"] == three[2]


def test_an_exception_comes_out_as_itself_with_a_note():
    def service(sim):
        return {}["missing"]

    with pytest.raises(KeyError, match="missing") as caught:
        q.run(shop(desk={"service": service}))
    [note] = caught.value.__notes__
    assert "node 'desk', field 'service'" in note
    assert "at time 2, with seed 1" in note
    assert caught.traceback[-1].name == "service"


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        (lambda sim: sim.job.sise, AttributeError, "did you mean 'size'"),
        (lambda sim: sim.variables.stok, AttributeError, "did you mean 'stock'"),
        (lambda sim: sim.node("dsek"), KeyError, "did you mean 'desk'"),
        (lambda sim: sim.node("out").busy, AttributeError, "the sink 'out' has no 'busy'"),
        (lambda sim: sim.variables.slots[3], IndexError, "positions 0 to 2"),
        (lambda sim: sim.stop(), TypeError, "only an action"),
        (lambda sim: None, q.ModelError, "returned None"),
        (lambda sim: "slow", q.ModelError, "returned 'slow': expected a number"),
        (lambda sim: float("nan"), q.ModelError, "returned nan"),
        (lambda sim: -1, q.ModelError, "returned -1, and this must be at least 0"),
    ],
)
def test_a_slip_in_a_function_is_named(function, error, cause):
    with pytest.raises(error, match=cause):
        q.run(shop(desk={"service": function}))


def test_a_route_must_return_what_it_lists():
    route = q.Call(lambda sim: "out", to=["desk"])
    assert "not among its 'to'" in refusal(q.run, shop(door={"to": route}))
    assert "did you mean 'desk'" in refusal(q.run, shop(door={"to": lambda sim: "dsek"}))
    assert "no node 'dsek'" in refusal(shop, door={"to": q.Call(print, to=["dsek"])})


def test_a_job_that_gives_up_may_be_routed_by_a_function():
    desk = {"queue": 0, "overflow": lambda sim: "out"}
    assert q.run(shop(door={"times": [0, 0]}, desk=desk))["out.first"] == 0


def test_a_model_with_functions_is_not_saved(tmp_path):
    def triage(sim):
        return "out"

    assert "triage" in refusal(shop(desk={"to": triage}).save, tmp_path / "shop.yaml")
    assert not list(tmp_path.iterdir())
