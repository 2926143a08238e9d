import pytest

import qsim as q
from qsim.lowering import Block, lower
from tests.engine.plant import model, node, play, problems, server, shifts, source


def test_only_losses_in_the_window_are_a_problem():
    nodes = source(times=[1, 1]), server(queue=0)
    assert problems(play(*nodes)) == {"lost": {"door"}}
    assert problems(play(*nodes, warmup=1)) == {}


@pytest.mark.parametrize(
    ("start", "jobs", "fields", "is_saturated"),
    [
        (2, 2, {}, True),
        (2.1, 2, {}, False),
        (0, 1, {}, False),
        (50, 2, {"shifts": shifts(200, [50, 150])}, True),
    ],
)
def test_saturated_is_busy_for_98_percent_of_the_time_up_with_jobs_left_waiting(
    start, jobs, fields, is_saturated
):
    found = problems(play(source(times=[start] * jobs), server(500, **fields)))
    assert found.get("saturated") == ({"desk"} if is_saturated else None)


@pytest.mark.parametrize("queue", [None, 5])
def test_only_an_unlimited_queue_is_said_to_grow(queue):
    saturated = play(server(500, initial=2, queue=queue)).problems[0]
    assert (saturated.kind, "may grow" in saturated.message) == ("saturated", queue is None)


@pytest.mark.parametrize(("jobs", "found"), [(9, {"unfinished": set()}), (10, {})])
def test_unfinished_is_more_than_a_tenth_of_the_jobs(jobs, found):
    times = [*range(jobs - 1), 99.5]
    assert problems(play(source(times=times), node("delay", "desk", time=1))) == found


def test_a_problem_counts_the_replications_that_showed_it():
    study = q.replicate(model(source(arrival={"exp": 20}), server(3, queue=0)), replications=60)
    (lost,) = [problem for problem in study.problems if problem.kind == "lost"]
    assert 0 < lost.replications == (study.samples("door.lost") > 0).sum() < 60
    assert "'door'" in lost.message


def ring(size, service):
    return [
        server(service, f"s{(at + 1) % size}", f"s{at}", queue=0, initial=1) for at in range(size)
    ]


def test_a_deadlock_has_all_its_nodes_and_a_short_message():
    (deadlock,) = [each for each in play(*ring(12, 0.3)).problems if each.kind == "deadlock"]
    assert (len(deadlock.nodes), deadlock.time) == (12, 0.3)
    assert deadlock.message.endswith("'s7' and 4 more.")


def test_a_deadlock_has_its_earliest_time_over_all_chunks():
    program = lower(model(*ring(2, {"exp": 1})))
    blocks = [program.runner().run(range(seed, seed + 1)) for seed in range(9)]
    times = [program.problems(block)[0].time for block in blocks]
    deadlock = program.problems(Block.from_arrays(Block.merge(blocks).to_arrays()))[0]
    assert len(set(times)) == 9
    assert (deadlock.nodes, deadlock.replications, deadlock.time) == (("s0", "s1"), 9, min(times))
