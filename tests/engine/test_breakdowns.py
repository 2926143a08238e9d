from tests.engine.plant import (
    departures,
    expect,
    job,
    levels,
    needs,
    play,
    problems,
    resource,
    server,
    shifts,
    source,
)


def breakdown(mtbf, mttr, clock="calendar", **fields):
    return {"mtbf": mtbf, "mttr": mttr, "clock": clock, **fields}


def test_the_calendar_clock_runs_while_idle_and_the_job_resumes():
    # Down from 10 to 13 and from 23 to 26.
    result = play(source(times=[8]), server(5, breakdown=breakdown(10, 3)), until=30)
    expect(result, "out", last=16)
    expect(result, "desk", failures=2, down=0.2, repair__n=2, repair__mean=3, service__mean=5)


def test_the_busy_clock_runs_only_during_work():
    result = play(job("a", 0), job("b", 50), server(6, breakdown=breakdown(10, 3, "busy")))
    assert departures(result) == {"a": 6, "b": 59}
    expect(result, "desk", failures=1, down=0.03)


def test_work_due_at_a_failure_completes_and_nothing_new_starts():
    result = play(job("a", 0), job("b", 0), server(10, breakdown=breakdown(10, 3, "busy")))
    assert departures(result) == {"a": 10, "b": 23}
    expect(result, "desk", wait__max=13)


def test_each_unit_fails_by_itself_and_keeps_its_job():
    result = play(source(times=[0]), server(12, units=2, breakdown=breakdown(10, 30, "busy")))
    expect(result, "out", last=42)
    expect(result, "desk", failures=1, down=0.15)


def test_repairs_go_on_off_duty():
    desk = server(5, shifts=shifts(10, [0, 4]), breakdown=breakdown(3, 6, "busy"))
    expect(play(source(times=[0]), desk), "out", last=12)


def test_the_end_of_a_repair_wakes_a_refused_sender():
    result = play(source(times=[11], on_full="block"), server(queue=0, breakdown=breakdown(10, 3)))
    expect(result, "out", last=14)


def test_a_spare_takes_over_from_an_empty_failed_unit_but_not_from_one_with_a_job():
    desk = server(schedule=levels(500, 1, 2), breakdown=breakdown(10, 30, "busy"))
    assert departures(play(job("a", 0, service=10), job("b", 11), desk)) == {"a": 10, "b": 12}
    assert departures(play(job("a", 0, service=11), job("b", 11), desk)) == {"a": 41, "b": 42}


def test_a_repair_waits_for_its_crew():
    failing = breakdown(10, 4, needs=needs("fitter"))
    result = play(
        resource("fitter", 1),
        source(times=[0]),
        server(name="left", breakdown=failing),
        server(name="desk", breakdown=failing),
        until=20,
    )
    assert (result["left.down"], result["desk.down"]) == (0.2, 0.4)
    expect(result, "desk", repair__mean=4)
    expect(result, "fitter", utilization=0.4)


def test_a_unit_that_holds_its_own_repair_crew_deadlocks():
    desk = server(20, needs=needs("fitter"), breakdown=breakdown(10, 1, needs=needs("fitter")))
    assert "desk" in problems(play(resource("fitter", 1), source(times=[0]), desk))["deadlock"]
