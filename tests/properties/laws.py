"""What holds in every run of every model."""

from collections import Counter
from math import fsum, inf, isclose, isnan

from tests.oracle.breakdowns import causes
from tests.oracle.needs import has_choice, named
from tests.oracle.timetables import duty

from .trial import Run

SHARES = ("utilization", "blocked", "down", "idle")
TURNED_AWAY = ("reneged", "balked", "overflowed", "ejected", "pushed_out")
WITH_PLACES = ("server", "agv", "gate", "buffer", "seize", "combine")
HOLDS = {
    "server": "present",
    "delay": "inside",
    "conveyor": "on_belt",
    **dict.fromkeys(("gate", "buffer", "seize", "combine"), "queue"),
}


def levels_of(trial, name):
    """Those that add up to the jobs at a node. Jobs wait at the stations of a belt for `via`."""
    level = HOLDS[trial.nodes[name]["type"]]
    has_stations = level == "on_belt" and f"{name}.queue.now" in trial.run.figures
    return [f"{name}.{each}" for each in (level, *["queue"] * has_stations)]


def outcomes(trial, name):
    return Counter(visit["outcome"] for visit in trial.run.visits[name])


def highest(node, field):
    most = node.get(field, 1)
    return inf if isinstance(most, str) else duty(node, most).highest


def is_warm_throughout(trial):
    return not trial.data["run"].get("warmup")


def has_victims(trial, server):
    resources = [trial.nodes[name] for name in named(server.get("needs", []))]
    return any("preempt" in node for node in (server, *resources))


def jobs_are_conserved_at_each_node(trial):
    figures = trial.run.figures
    for name in trial.of_type(*HOLDS):
        level = sum(figures[f"{each}.now"] for each in levels_of(trial, name))
        assert level == outcomes(trial, name)["unfinished"], name
    if not is_warm_throughout(trial):
        return
    for name, node in trial.of_type("source", "burst").items():
        held = figures[f"{name}.blocked" if node["type"] == "source" else f"{name}.waiting"]
        seen = outcomes(trial, name)
        assert figures[f"{name}.made"] == seen["completed"] + seen["lost"] + held, name
        assert figures[f"{name}.made"] <= node.get("max", node.get("count", inf)), name
        assert figures.get(f"{name}.lost", 0) == seen["lost"], name
    for name in trial.of_type("server"):
        seen, visits = outcomes(trial, name), trial.run.visits[name]
        assert figures[f"{name}.arrived"] == seen.total(), name
        assert figures[f"{name}.completed"] == sum(not isnan(v["end"]) for v in visits), name
        assert all(figures[f"{name}.{way}"] == seen[way] for way in TURNED_AWAY), name


def jobs_are_conserved_in_the_model(trial):
    """Copies and packs aside, a job that has entered is either in one place or has left."""
    if trial.of_type("split", "combine"):
        return
    seen = {name: outcomes(trial, name) for name in trial.nodes}
    entered = sum(seen[name]["completed"] for name in trial.of_type("source", "burst"))
    left = sum(seen[name].total() for name in trial.of_type("sink"))
    for name, server in trial.of_type("server", "agv", "gate", "buffer", "seize").items():
        entered += server.get("initial", 0)
        left += seen[name]["reneged"] * ("to" not in server.get("renege", ()))
        left += seen[name]["balked"] * ("to" not in server.get("balk", ()))
    inside = sum(counts["unfinished"] for counts in seen.values())
    assert entered - left == inside == trial.run.figures["wip.now"]


def shares_sum_to_one(trial):
    figures = trial.run.figures
    for name in trial.of_type("server"):
        shares = [figures[f"{name}.{share}"] for share in SHARES]
        if trial.end > trial.data["run"].get("warmup", 0):
            assert min(shares) >= 0 and isclose(sum(shares), 1, rel_tol=1e-12), name
            parts = [figures[f"{name}.{part}"] for part in ("failed", "maintenance", "off_duty")]
            assert isclose(sum(parts), figures[f"{name}.down"], abs_tol=1e-12), name
            assert figures[f"{name}.setting_up"] <= figures[f"{name}.utilization"] + 1e-12, name
        else:
            assert all(map(isnan, shares)), name


def comes_straight_back(visits):
    exits = {(visit["job"], visit["exit"]) for visit in visits if visit["exit"] > visit["entry"]}
    return any((visit["job"], visit["entry"]) in exits for visit in visits)


def no_limit_is_exceeded(trial):
    figures = trial.run.figures
    for name, node in trial.of_type("agv", "gate", "buffer", "seize", "combine").items():
        at_once = node["type"] in ("seize", "combine")  # one that needed no place, and is refused
        if node["type"] == "agv" and comes_straight_back(trial.run.visits[name]):
            continue  # such a job always fits, even if its vehicle then stops
        assert figures[f"{name}.queue.max"] <= node.get("queue", inf) + at_once, name
    for name, node in trial.of_type("server").items():
        places = node.get("queue", inf)
        if "needs" in node:  # the first jobs may wait beyond the places, beside units that are free
            places = max(places, node.get("initial", 0))
        if not comes_straight_back(trial.run.visits[name]):  # such a job always fits
            assert figures[f"{name}.queue.max"] <= max(places, node.get("initial", 0)), name
        if not has_victims(trial, node):
            on_units = highest(node, "units") * node.get("batch", {}).get("max", 1)
            assert figures[f"{name}.present.max"] <= on_units + places, name
    for name, node in trial.of_type("conveyor").items():
        pitch = node["pitch"]
        least = (
            min(*pitch["map"].values(), pitch.get("default", inf))
            if isinstance(pitch, dict)
            else pitch
        )
        assert figures[f"{name}.on_belt.max"] <= node["length"] / least + 1e-9, name
        if not comes_straight_back(trial.run.visits[name]):
            assert figures.get(f"{name}.queue.max", 0) <= node.get("queue", inf), name
    for name, node in trial.of_type("resource").items():
        assert 0 <= figures[f"{name}.peak_in_use"] <= highest(node, "capacity"), name


def lacks_resources(trial, node, point):
    """Or must let others go first."""
    if has_choice(node.get("needs", [])):
        return True
    for need in node.get("needs", ()):
        resource = trial.nodes[need["resource"]]
        if str in (type(resource.get("capacity")), type(need["n"])):
            return True
        capacity = duty(resource, resource.get("capacity", 1)).value(trial.grid[point])
        in_use = trial.run.series[f"{need['resource']}.in_use"][point]
        if in_use + need["n"] > capacity or "overtake" in resource:
            return True
    return False


def nothing_waits_while_it_could_start(trial):
    series = trial.run.series
    for name, node in trial.of_type("server").items():
        if "breakdown" in node or "on_duty" in node or "batch" in node:
            continue
        hours, waiting = duty(node, node.get("units", 1)), series[f"{name}.queue"]
        for point in (waiting > 0).nonzero()[0]:
            started = series[f"{name}.present"][point] - waiting[point]
            is_full = started >= hours.value(trial.grid[point])
            assert is_full or lacks_resources(trial, node, point), (name, trial.grid[point])


def nothing_is_held_up_while_there_is_room(trial):
    series, grid = trial.run.series, trial.grid
    for name, node in trial.of_type("server", "agv", "conveyor").items():
        target = trial.nodes.get(node["to"]) if isinstance(node.get("to"), str) else None
        if not target or "via" in node or target["type"] not in WITH_PLACES:
            continue
        level = "present" if target.get("discipline") == "sharing" else "queue"
        has_room = series[f"{target['name']}.{level}"] < target.get("queue", inf)
        for visit in trial.run.visits[name]:
            if visit["end"] != visit["exit"]:
                held_up = (visit["end"] < grid) & ~(visit["exit"] < grid)
                assert not (held_up & has_room).any(), (name, visit)


def littles_law_holds(trial):
    """The area under a level is the sum of the stays; in a model that empties, of the cycles."""
    if not is_warm_throughout(trial) or not trial.end:
        return
    figures, end = trial.run.figures, trial.end

    def assert_area(levels, total):
        area = sum(figures[f"{level}.average"] for level in levels) * end
        assert isclose(area, total, rel_tol=1e-11, abs_tol=1e-11 * end), levels

    def total(tally):
        return figures[f"{tally}.n"] and figures[f"{tally}.n"] * figures[f"{tally}.mean"]

    jockeys = any(outcomes(trial, name)["jockeyed"] for name in trial.of_type("server"))
    for name, node in trial.of_type(*HOLDS).items():
        if jockeys and node["type"] == "server":  # one that moves over keeps its time of entry
            continue
        stays = [
            (end if isnan(v["exit"]) else v["exit"]) - v["entry"] for v in trial.run.visits[name]
        ]
        assert_area(levels_of(trial, name), fsum(stays))
    if figures["wip.now"]:
        return
    for name, node in trial.of_type("server", "agv", "gate", "buffer").items():
        if not jockeys and not {"renege", "push_out"} & set(node):
            assert_area([f"{name}.queue"], total(f"{name}.wait"))
    gives_up = any("renege" in node or "balk" in node for node in trial.nodes.values())
    if not gives_up and not trial.of_type("split", "combine", "burst"):
        assert_area(["wip"], fsum(total(f"{name}.cycle") for name in trial.of_type("sink")))


def an_empty_model_holds_nothing(trial):
    figures = trial.run.figures
    if figures["wip.now"]:
        return
    assert not any(outcomes(trial, name)["unfinished"] for name in trial.nodes)
    assert not any(figures[f"{name}.inside.now"] for name in trial.of_type("junction"))
    if not any("needs" in cause for node in trial.nodes.values() for cause in causes(node)):
        assert not any(figures[f"{name}.in_use"] for name in trial.of_type("resource"))


def losses_and_saturation_are_reported(trial):
    figures = trial.run.figures
    reported = {(problem.kind, *problem.nodes) for problem in trial.run.problems}
    for name in trial.of_type("source"):
        assert (("lost", name) in reported) == (figures[f"{name}.lost"] > 0), name
    for name in trial.of_type("server", "agv"):
        busy = figures[f"{name}.utilization"] + figures.get(f"{name}.blocked", 0)
        threshold = 0.98 * (1 - figures.get(f"{name}.down", 0))
        if not isclose(busy, threshold, abs_tol=1e-9):
            must_be = busy > threshold and figures[f"{name}.queue.now"] > 0
            must_be &= "batch" not in trial.nodes[name]  # whose next load may take them all
            # Its jobs may wait in the node before it, and a wait for the first pack is let off.
            holders = trial.of_type("gate", "buffer", "seize", "combine")
            has_jobs = any(figures[f"{each}.queue.now"] > 0 for each in (name, *holders))
            may_be = has_jobs and busy > threshold / (2 if trial.of_type("combine") else 1)
            assert must_be <= (("saturated", name) in reported) <= may_be, name


def a_run_that_can_end_does(trial):
    if trial.missed_end == "empty":
        # Only work that is undone can go on for ever. Other runs just needed more events.
        if not any(rule in repr(trial.data) for rule in ("restart", "resample")):
            Run(trial.model.with_values({"run.until": "empty", "run.max_events": 10**7}))
    elif trial.missed_end:
        name = trial.missed_end["at"]
        count = "count" if trial.nodes[name]["type"] == "sink" else "completed"
        assert trial.run.figures[f"{name}.{count}"] < trial.missed_end["completed"]


LAWS = (
    jobs_are_conserved_at_each_node,
    jobs_are_conserved_in_the_model,
    shares_sum_to_one,
    no_limit_is_exceeded,
    nothing_waits_while_it_could_start,
    nothing_is_held_up_while_there_is_room,
    littles_law_holds,
    an_empty_model_holds_nothing,
    losses_and_saturation_are_reported,
    a_run_that_can_end_does,
)
