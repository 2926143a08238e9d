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


def slow(service=5, to="out", **fields):
    return server(service, to, "slow", queue=0, **fields)


def test_a_refused_job_counts_as_completed_and_blocks_its_unit():
    # The second is done at 2 and moves on at 6; the third is done at 7 and is still there at 10.
    result = play(source(times=[0, 0, 0]), server(1, "slow"), slow(), until=10)
    expect(result, "desk", completed=3, remaining=1, utilization=0.3, blocked=0.7, idle=0)
    expect(result, "desk", wait__max=6, response__max=7)


def test_the_oldest_refusal_is_served_first():
    result = play(
        job("holder", 0, "slow"),
        job("late", 0, "left"),
        job("early", 0, "right"),
        server(3, "slow", "left"),
        server(2, "slow", "right"),
        slow(),
    )
    assert departures(result) == {"holder": 5, "early": 10, "late": 15}


def test_a_blocked_job_keeps_the_destination_that_it_chose():
    result = play(
        job("holder", 0, "slow"),
        job("a", 0),
        job("b", 0),
        server(1, {"cycle": ["slow", "out"]}),
        slow(),
    )
    assert departures(result) == {"holder": 5, "a": 10, "b": 6}


def test_a_job_sent_to_the_node_it_is_leaving_always_fits():
    result = play(server(1, "desk", queue=1, initial=2))
    expect(result, "desk", completed=100, blocked=0, wait__max=1)


def test_room_passes_up_a_whole_line_in_one_instant():
    line = [server(1, f"m{i + 1}" if i < 3 else "slow", f"m{i}", queue=0) for i in range(4)]
    result = play(source("m0", arrival=0, on_full="block"), *line, slow(10), warmup=50, until=150)
    expect(result, "m0", utilization=0.1, blocked=0.9)
    expect(result, "slow", utilization=1)


def test_a_refused_job_holds_up_those_behind_it_in_a_delay():
    result = play(
        job("holder", 0, "slow"),
        job("stuck", 0, "walk"),
        job("free", 1, "walk"),
        node("delay", "walk", {"by": "kind", "map": {"stuck": "slow"}, "default": "out"}, time=1),
        slow(),
    )
    assert departures(result) == {"holder": 5, "stuck": 10, "free": 5}


def test_a_junction_holds_nothing_so_its_sender_waits():
    result = play(source(times=[0, 0]), server(1, "fork"), node("junction", "fork", "slow"), slow())
    expect(result, "desk", blocked=0.04)
    expect(result, "fork", entered=2)
    expect(result, "slow", present__max=1)


def test_a_junction_counts_as_inside_those_who_have_not_started_at_a_server_that_names_it():
    result = play(
        source("hall", times=[0, 0, 0]), node("junction", "hall", "desk"), server(10, leaves="hall")
    )
    expect(result, "hall", inside__max=2, inside__average=0.3)


def test_a_deadlock_is_named_with_its_time_while_the_rest_runs_on():
    result = play(
        server(2, "right", "left", queue=0, initial=1),
        server(7, "left", "right", queue=0, initial=1),
        source(arrival=2),
        server(1),
    )
    (deadlock,) = (problem for problem in result.problems if problem.kind == "deadlock")
    assert (set(deadlock.nodes), deadlock.time) == ({"left", "right"}, 7)
    expect(result, "desk", completed=49)


def test_a_circle_with_a_unit_still_at_work_is_no_deadlock():
    route = {"by": "kind", "map": {"through": "out"}, "default": "left"}
    result = play(
        job("a", 0, "left"),
        job("b", 0, "right"),
        job("through", 0, "right", service=500),
        server(2, "right", "left", queue=0),
        server(3, route, "right", queue=0, units=2),
    )
    expect(result, "left", blocked=0.98)
    assert "deadlock" not in problems(result)
