"""`via`, with a belt as the carrier."""

from tests.engine.plant import departures, expect, job, node, play, problems, server, shifts, source

STATIONS = {"a": 0, "b": 4, "c": 8, "d": 10}


def belt(**fields):
    usual = {"length": 12, "speed": 1, "pitch": 1, "stations": STATIONS}
    return node("conveyor", "belt", None, **usual | fields)


def item(name, time, start, end, **attrs):
    return job(name, time, end, **attrs) | {"place": start, "via": "belt"}


def exits(*places, **fields):
    return [node("buffer", place, **fields) for place in places]


def opening_at(time, place):
    return node("gate", place, queue=0, shifts=shifts(1000, [time, 1000]))


def test_items_get_on_at_their_place_and_off_at_their_destinations():
    result = play(item("x", 0, "a", "c"), item("y", 1, "b", "d"), *exits("c", "d"), belt())
    assert departures(result) == {"x": 8, "y": 7}
    expect(result, "belt", moved=2, on_belt__max=2, wait__max=0)


def test_passing_items_go_first():
    # At 3.5 the front of x is half a pitch short of b, and its tail has passed at 5.
    result = play(item("x", 0, "a", "c"), item("y", 3.5, "b", "c"), *exits("c"), belt())
    assert departures(result) == {"x": 8, "y": 9}
    expect(result, "belt", wait__max=1.5, queue__average=0.015)


def test_an_item_that_gets_off_leaves_its_gap_to_one_that_waits():
    result = play(item("x", 0, "a", "b"), item("y", 3.5, "b", "c"), *exits("b", "c"), belt())
    assert departures(result) == {"x": 4, "y": 8}


def test_a_long_item_needs_a_long_gap():
    riders = [item(name, time, "a", "d", size=1) for name, time in (("x", 0), ("y", 2))]

    def boarding(size):
        waiting = item("z", 4, "b", "d", size=size)
        return (
            departures(play(*riders, waiting, *exits("d"), belt(pitch={"attr": "size"})))["z"] - 6
        )

    assert (boarding(1), boarding(2)) == (5, 7)


def test_items_close_up_behind_a_refused_one_and_those_ahead_go_on():
    jobs = item("ahead", 0, "a", "d"), item("held", 1, "a", "b"), item("behind", 3, "a", "d")
    result = play(*jobs, opening_at(20, "b"), *exits("d"), belt())
    assert departures(result) == {"ahead": 10, "held": 20, "behind": 27}


def test_a_belt_that_does_not_accumulate_stops_as_a_whole():
    jobs = item("ahead", 0, "a", "d"), item("held", 1, "a", "b"), item("late", 9, "c", "d")
    result = play(*jobs, opening_at(20, "b"), *exits("d"), belt(accumulate=False))
    assert departures(result) == {"ahead": 25, "held": 20, "late": 22}


def test_on_a_loop_a_job_goes_past_the_end_and_a_refused_one_goes_round_again():
    result = play(item("x", 0, "c", "b"), opening_at(21, "b"), belt(loop=True), until="empty")
    expect(result, "out", last=8 + 12 + 12)
    expect(result, "belt", recirculated=2, moved=1)


def test_a_loop_delivers_to_a_machine_that_is_free_at_that_very_instant():
    nodes = job("holder", 0, "b"), item("x", 0, "a", "b"), server(40, name="b", queue=0)
    assert departures(play(*nodes, belt(loop=True)))["x"] == 80


def test_a_loop_that_can_never_deliver_does_not_keep_the_run_going():
    closed = node("gate", "b", queue=0, open=False)
    result = play(item("x", 0, "a", "b"), closed, belt(loop=True), until="empty")
    assert (result["run.time"], result["belt.on_belt.now"]) == (16, 1)


def test_without_waiting_places_a_job_keeps_its_unit_until_there_is_a_gap():
    machine = server(3.5, "c", name="b", via="belt")
    result = play(item("x", 0, "a", "c"), job("y", 0, "b"), machine, *exits("c"), belt(queue=0))
    assert departures(result) == {"x": 8, "y": 9}
    expect(result, "b", blocked=0.015)


def test_a_full_loop_whose_machine_cannot_put_its_job_down_is_a_deadlock():
    feed = source("b", times=[0], batch=5, on_full="block", place="a", via="belt")
    machine = server(30, "c", name="b", queue=0, via="belt")
    result = play(feed, machine, *exits("c"), belt(loop=True, pitch=4, queue=0), until="empty")
    assert problems(result)["deadlock"] == {"b", "belt"}


def test_a_stopped_belt_keeps_its_items_and_takes_no_more():
    jobs = item("x", 0, "a", "c"), item("y", 6, "c", "d")
    result = play(*jobs, *exits("c", "d"), belt(shifts=shifts(100, [0, 5], [15, 100])))
    assert departures(result) == {"x": 18, "y": 17}


def test_a_belt_without_stations_carries_from_its_start_to_its_end():
    result = play(item("x", 0, "a", "out"), item("y", 0, "b", "out"), belt(stations=None, pitch=2))
    assert departures(result) == {"x": 12, "y": 14}


def test_jobs_may_also_be_sent_to_the_belt_itself():
    nodes = job("own", 0, "belt"), item("x", 3.5, "b", "c"), *exits("c"), belt() | {"to": "out"}
    assert departures(play(*nodes)) == {"own": 12, "x": 9}
