from tests.engine.plant import (
    departures,
    expect,
    job,
    node,
    play,
    problems,
    server,
    source,
)

FORK = {"type": "split", "name": "fork", "into": ["left", "right"]}
MEET = node("join", "meet")


def branch(name, service, **fields):
    return server(service, "meet", name, **fields)


def test_a_join_waits_for_the_slowest_copy_and_the_job_counts_once():
    result = play(source("fork", times=[0, 1]), FORK, branch("left", 2), branch("right", 5), MEET)
    expect(result, "out", count=2, first=5, last=10, cycle__mean=7)
    expect(result, "wip", max=2, average=0.14)


def test_splits_nest_and_a_join_takes_the_copies_of_the_latest():
    result = play(
        source("outer", times=[0]),
        {"type": "split", "name": "outer", "into": ["fork", "desk"]},
        FORK,
        branch("left", 2),
        branch("right", 5),
        node("join", "meet", "pack"),
        server(1, "last", "pack"),
        server(3, "last"),
        node("join", "last"),
    )
    expect(result, "out", count=1, last=6)


def test_the_attributes_of_the_original_go_on():
    result = play(
        source("fork", times=[0], attrs={"size": 7}),
        FORK,
        branch("left", 1, set={"size": 20}),
        branch("right", 2, set={"size": 30}),
        node("join", "meet", "desk"),
        server({"attr": "size"}),
    )
    expect(result, "out", last=9)


def test_a_split_holds_refused_copies_without_limit():
    door = source("fork", times=[0], batch=4)
    result = play(door, FORK, branch("left", 1), branch("right", 5, queue=0), MEET)
    expect(result, "out", count=4, last=20)


def test_a_lost_copy_strands_its_job():
    hasty = branch("right", 5, renege={"after": 1})
    result = play(source("fork", times=[0, 0]), FORK, branch("left", 1), hasty, MEET)
    expect(result, "wip", now=1)
    assert "unfinished" in problems(result)


def test_a_pack_is_born_with_its_oldest_member_and_a_sink_counts_it_once():
    result = play(
        source("box", times=[1, 2, 4, 5]), node("combine", "box", "desk", size=3), server(2)
    )
    expect(result, "out", count=1, last=6, cycle__mean=5)
    expect(result, "wip", max=4, now=1)


def test_the_oldest_member_is_the_oldest_by_birth():
    result = play(
        source("walk", "early", times=[0], attrs={"size": 7}),
        source("box", "late", times=[1], attrs={"size": 20}),
        node("delay", "walk", "box", time=3),
        node("combine", "box", "desk", size=2),
        server({"attr": "size"}),
    )
    expect(result, "out", cycle__mean=10)


def test_a_timeout_from_the_oldest_entry_packs_what_is_there():
    result = play(source("box", times=[1, 3, 6, 7, 8]), node("combine", "box", size=3, timeout=5))
    expect(result, "out", count=2, first=6, last=8)


def test_parts_are_matched_by_kind():
    result = play(
        source("box", "legs", arrival=1, max=5, kind="leg"),
        source("box", "tops", times=[0, 0, 0], kind="top"),
        node("combine", "box", parts={"leg": 2, "top": 1}, kind="bench"),
    )
    expect(result, "out", kinds__bench__count=2, first=2, last=4)
    expect(result, "wip", now=2)


def test_separate_unpacks_in_order_and_each_member_keeps_its_birth():
    result = play(
        job("a", 1, "box"),
        job("b", 2, "box"),
        node("combine", "box", "oven", size=2),
        server(10, "unbox", "oven"),
        node("separate", "unbox", "desk"),
        server(1, queue=0),
    )
    assert departures(result) == {"a": 13, "b": 14}


def test_a_refused_pack_keeps_its_waiting_places():
    result = play(
        source("box", times=[0], batch=7),
        node("combine", "box", "desk", size=2, queue=3),
        server(10, queue=0),
    )
    expect(result, "door", lost=2)


def routed(*nodes, kinds):
    sources = [source("next", kind, times=[0, 1, 2], kind=kind) for kind in kinds]
    routes = {kind: {"route": route} for kind, route in kinds.items()}
    return play(*sources, *nodes, kinds=routes, until="empty")


OVEN = (server(5, "next", "oven"), node("separate", "unpack", "next"), server(1, "next", "trim"))
BAKED = ["pack", "oven", "unpack", "trim", "out"]


def test_members_go_on_from_the_place_that_their_pack_reached_on_their_route():
    result = routed(node("combine", "pack", "next", size=3), *OVEN, kinds={"a": BAKED})
    expect(result, "oven", completed=1)
    expect(result, "out", count=3, first=8, last=10)


def test_so_do_members_of_other_kinds_whose_routes_have_the_same_steps():
    kinds = {"a": BAKED, "b": [*BAKED[:3], "out"]}
    result = routed(node("combine", "pack", "next", size=6), *OVEN, kinds=kinds)
    expect(result, "oven", completed=1)
    expect(result, "trim", completed=3)
    expect(result, "out", count=6, first=7, last=10)


def test_members_keep_their_place_while_a_pack_follows_a_route_of_its_own():
    result = play(
        source("next", times=[0, 1, 2], kind="a"),
        node("combine", "pack", "next", size=3, kind="tray"),
        *OVEN,
        kinds={"a": {"route": ["pack", "trim", "out"]}, "tray": {"route": ["oven", "unpack"]}},
    )
    expect(result, "trim", completed=3)
    expect(result, "out", count=3, last=10)


def test_an_original_goes_on_from_the_place_that_a_copy_reached_on_its_route():
    result = routed(
        {"type": "split", "name": "fork", "into": ["next", "right"]},
        server(1, "next", "left"),
        branch("right", 2),
        node("join", "meet", "next"),
        kinds={"a": ["fork", "left", "meet", "out"]},
    )
    expect(result, "left", completed=3)
    expect(result, "out", count=3, last=6)


def test_an_overloaded_oven_behind_a_combine_is_saturated_wherever_its_jobs_wait():
    """A pack every 10 takes 30, and the oven is idle for the first 10 of 400."""
    for places in (0, None):
        pack, oven = node("combine", "pack", "oven", size=10), server(30, name="oven", queue=places)
        result = play(source("pack", arrival=1), pack, oven, until=400)
        assert problems(result)["saturated"] == {"oven"}
