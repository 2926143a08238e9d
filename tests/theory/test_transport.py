"""The loads of fleets and belts that follow the routing."""

import math

import pytest
from scipy import stats

import qsim as q
from qsim import examples
from qsim.study.checking import check_model
from qsim.theory import closed_forms, loads
from tests.engine.plant import expect_mean, model, node, server, shifts, source


def fleet(**fields):
    usual = {"distances": {"door": {"desk": 3}, "desk": {"door": 6}}, "speed": 1}
    return node("agv", "cart", None, **usual | fields)


def shop(carrier, to="desk", *more, **top):
    return model(source(to, rate=0.02, via="cart"), server(), carrier, *more, **top)


def load_of(built, name="cart"):
    return next(station for station in loads(built).stations if station.node == name)


def test_a_fleet_is_loaded_by_its_trips_and_the_destination_as_if_there_were_none():
    built = shop(fleet(load=1, empty_speed=2), "fork", node("junction", "fork", "desk"))
    assert (load_of(built).load, load_of(built).exact) == (pytest.approx(0.02 * (1 + 3 + 3)), True)
    assert load_of(built, "desk").load == pytest.approx(0.02)
    assert loads(built).trips == {("fork", "cart", "desk"): pytest.approx(0.02)}


def test_a_fleet_works_only_in_its_shifts():
    station = load_of(shop(fleet(shifts=shifts(100, [0, 50]))))
    assert (station.load, station.exact) == (pytest.approx(0.02 * 9 / 0.5), False)


@pytest.mark.parametrize(
    ("speed", "pace"),
    [
        ({"uniform": [1, 3]}, math.log(3) / 2),
        ({"tri": [1, 2, 5]}, stats.triang(0.25, 1, 4).expect(lambda speed: 1 / speed)),
        ({"tri": [1, 1, 2]}, 2 * (2 * math.log(2) - 1)),
        ({"gamma": {"shape": 5, "scale": 2}}, 1 / 8),
        ({"lognormal": {"mean": 2, "sd": 1}}, 1.25 / 2),
        ({"empirical": [[1, 1], [4, 1]]}, 0.625),
        ({"exp": 2}, math.nan),
        ({"uniform": [0, 2]}, math.nan),
        ("1 + wip", math.nan),
    ],
)
def test_a_drawn_speed_counts_by_the_mean_of_its_inverse(speed, pace):
    expected = pytest.approx(0.02 * 9 * pace, rel=1e-4, nan_ok=True)
    assert load_of(shop(fleet(speed=speed))).load == expected


def test_the_load_of_a_fleet_with_a_drawn_speed_is_what_a_run_measures():
    built = shop(fleet(speed={"tri": [0.5, 1, 3]}), until=100_000)
    expect_mean(q.replicate(built, replications=10), "cart.utilization", load_of(built).load)


def test_the_porters_of_the_example_are_estimated_near_their_published_load():
    station = load_of(examples.load("test-and-repair"), "porters")
    assert (station.load, station.exact) == (pytest.approx(0.156, rel=0.1), False)


def test_a_carrier_is_unknown_if_the_jobs_of_one_sender_are():
    other = source({"if": "wip > 1", "then": "desk", "else": "out"}, "side", rate=0.01)
    assert math.isnan(load_of(shop(fleet(), "desk", other | {"via": "cart", "place": "door"})).load)


def test_a_belt_with_stations_is_loaded_at_its_busiest_point():
    def belt_load(back_to):
        stations = {"door": 0, "desk": 4, "shelf": 6, "bin": 2}
        ring = node("conveyor", "cart", None, length=8, speed=1, pitch=2, loop=True)
        side = source(back_to, "shelf", rate=0.03, via="cart")
        ends = node("buffer", "bin"), node("buffer", "dock", place="door")
        return load_of(shop(ring | {"stations": stations}, "desk", side, *ends)).load

    assert (belt_load("dock"), belt_load("bin")) == pytest.approx((0.06, 0.1))


def test_a_belt_is_loaded_by_the_mean_pitch():
    belt = node("conveyor", "belt", length=8, speed=2, pitch={"attr": "size"})
    built = model(source("belt", rate=0.1, attrs={"size": {"uniform": [1, 3]}}), belt)
    assert load_of(built, "belt").load == pytest.approx(0.1)


def test_no_closed_form_leaves_a_trip_out():
    door = source(arrival={"exp": 50}, via="cart")
    with pytest.raises(Exception, match="via"):
        closed_forms(model(door, server({"exp": 1}), fleet()))


def test_check_notes_the_lanes_that_no_trip_uses():
    edges = [["door", "hall", 1], ["hall", "desk", 1], ["door", "desk", 2], ["desk", "yard", 1]]
    [note] = check_model(shop(fleet(distances=None, graph={"edges": edges}))).notes
    # Both ways are as long. Out and back, the lane that is listed first is taken.
    assert note == "No trip of 'cart' uses the lanes from 'door' to 'desk', from 'desk' to 'yard'."
