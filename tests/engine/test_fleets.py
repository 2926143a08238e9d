from tests.engine.plant import departures, expect, job, node, play, server, source

TRIANGLE = {"dock": [0, 0], "corner": [3, 0], "cell": [3, 4]}
LANES = [["dock", "corner"], ["corner", "cell"], ["dock", "cell"]]


def fleet(to="out", edges=LANES, **fields):
    graph = {"nodes": TRIANGLE, "edges": edges}
    usual = {"graph": graph, "vehicles": 1, "speed": 1, "pick": "dock", "drop": "cell"}
    return node("agv", "carts", to, **usual | fields)


def test_a_vehicle_drives_loads_carries_unloads_and_idles_where_it_is():
    # From the corner: 3 + 1 + 5 + 2. Then back from the cell: 5 + 1 + 5 + 2.
    result = play(source("carts", times=[0, 1]), fleet(home="corner", load=1, unload=2))
    expect(result, "out", first=11, last=24)
    expect(result, "carts", trips=2, utilization=0.24, wait__max=10, trip__mean=12)
    expect(result, "carts", empty_distance=8, loaded_distance=10, queue__average=0.1)


def test_paths_are_the_shortest_and_respect_lengths_and_one_way_lanes():
    edges = [*LANES[:2], ["dock", "cell", 2, {"oneway": True}]]
    result = play(source("carts", times=[0, 0]), fleet(edges=edges, speed=2))
    expect(result, "out", first=1, last=5.5)


def test_a_job_gets_the_idle_vehicle_nearest_its_pick():
    pick = {"by": "kind", "map": {"a": "dock", "b": "cell"}}
    drop = {"by": "kind", "map": {"a": "cell", "b": "corner"}}
    carts = fleet(vehicles=2, home="dock", pick=pick, drop=drop)
    assert departures(play(job("a", 0, "carts"), job("b", 10, "carts"), carts)) == {"a": 5, "b": 14}


def test_there_is_room_for_the_vehicles_and_the_waiting_places():
    expect(play(source("carts", times=[0], batch=5), fleet(vehicles=2, queue=1)), "door", lost=2)


def test_a_refused_vehicle_stands_blocked_and_its_trip_goes_on():
    result = play(job("holder", 0), job("load", 0, "carts"), fleet("desk"), server(20, queue=0))
    expect(result, "carts", trip__mean=20, utilization=0.2)


def test_least_weighs_a_fleet_by_its_round_trip():
    # A job weighs 2 × 5 + 1 + 1 on the fleet and 5 at the desk.
    door = source({"least": ["carts", "desk"]}, times=[0], batch=7)
    expect(play(door, fleet(load=1, unload=1), server(5)), "carts", trips=2)
