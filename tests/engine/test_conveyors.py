import pytest

import qsim as q
from tests.engine.plant import departures, expect, job, node, play, server, shifts, source


def belt(to="out", length=6, speed=1, pitch=2, **fields):
    return node("conveyor", "belt", to, length=length, speed=speed, pitch=pitch, **fields)


def feed(count):
    return source("belt", arrival=0, on_full="block", max=count)


def test_slots_are_counted_as_on_paper():
    expect(play(feed(1), belt(length=0.7, pitch=0.1, speed=2)), "belt", slots=7, max_rate=20)


def test_items_enter_a_headway_apart_and_ride_the_whole_length():
    result = play(feed(4), belt(), until=20)
    expect(result, "out", first=6, last=12, cycle__max=6)
    expect(result, "belt", moved=4, on_belt__max=3, on_belt__average=1.2)


def test_an_item_within_the_headway_is_refused():
    expect(play(source("belt", times=[0, 1, 2]), belt()), "door", lost=1)


def test_items_accumulate_behind_a_refused_one_and_leave_a_headway_apart():
    nodes = feed(10), belt("late"), node("gate", "late", queue=0, shifts=shifts(100, [30, 100]))
    expect(play(*nodes, until=29), "belt", on_belt__now=3, moved=0)
    expect(play(*nodes, until=35), "out", count=3, first=30, last=34)


def test_a_stopped_belt_stands_still_and_takes_nothing():
    stopping = belt(shifts=shifts(20, [0, 5]))
    result = play(job("riding", 3, "belt"), job("refused", 10, "belt"), stopping)
    assert departures(result) == {"riding": 24}


def test_a_breakdown_stops_the_belt():
    result = play(source("belt", times=[8]), belt(breakdown={"mtbf": 10, "mttr": 3}))
    expect(result, "out", last=17)


def test_the_blocked_first_item_leaves_a_stopped_belt():
    result = play(
        job("holder", 0),
        job("rider", 0, "belt"),
        belt("desk", shifts=shifts(100, [0, 8])),
        server(10, queue=0),
    )
    assert departures(result) == {"holder": 10, "rider": 20}


def test_a_belt_that_does_not_accumulate_stands_still_with_its_entrance_closed():
    # The second item is refused from 8 to 11, so the third gets to the end at 7 + 6 + 3.
    nodes = belt("desk", accumulate=False), server(5, queue=0)
    result = play(source("belt", times=[0, 2, 7, 9]), *nodes)
    expect(result, "door", lost=1)
    expect(result, "desk", utilization=0.15)
    expect(play(source("belt", times=[0, 2, 7]), *nodes, until=15.9), "belt", moved=2)


def sized(*sizes):
    jobs = [job(f"item{at}", 0, "line", size=size) for at, size in enumerate(sizes)]
    return *jobs, node("buffer", "line", "belt")


def test_an_item_keeps_the_next_away_for_its_own_pitch():
    result = play(*sized(3, 1, 1), belt(pitch={"attr": "size"}))
    assert departures(result) == {"item0": 6, "item1": 9, "item2": 10}


def test_a_belt_holds_items_whose_pitches_add_up_to_its_length():
    closed = node("gate", "late", queue=0, open=False)
    for sizes, count in (((3, 2, 1, 1), 3), ((3, 2, 2), 2)):
        result = play(*sized(*sizes), belt("late", pitch="size"), closed)
        expect(result, "belt", on_belt__now=count)


def test_an_item_longer_than_the_belt_stops_the_run():
    with pytest.raises(q.ModelError, match=r"'pitch': .*not a pitch"):
        play(*sized(7), belt(pitch={"attr": "size"}))


def test_a_belt_stops_after_so_many_items():
    stopping = belt(breakdown={"clock": "jobs", "mtbf": 2, "mttr": 10})
    expect(play(feed(3), stopping), "out", last=10 + 10)
