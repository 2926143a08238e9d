"""Right answers from very long queues and very long runs."""

import pytest

from tests.engine.plant import expect, play, server, source, trace

N = 100_000
SHUFFLED = [at * 7919 % N for at in range(N)]  # each number below N once, in no order


def crowd(*nodes, **columns):
    """N jobs that all come at time 0, until they have left."""
    return play(source(trace=trace([0] * N, **columns)), *nodes, until="empty")


def test_a_crowd_reneges_from_anywhere_in_the_queue():
    # The first job, whose patience is 0, starts at once.
    desk = server(2 * N, renege={"after": {"attr": "patience"}, "to": "out"})
    result = crowd(desk, patience=SHUFFLED)
    expect(result, "desk", reneged=N - 1, completed=1, queue__average=(N - 1) / 4)


def test_a_crowd_is_served_by_priority():
    # After the first job, the k-th takes the time k: so it ends at 1 + k (k + 1) / 2.
    desk = server(1, initial=1, discipline="priority")
    result = crowd(desk, priority=SHUFFLED, service=[N - rank for rank in SHUFFLED])
    expect(result, "out", cycle__mean=1 + N * (N + 2) / 6)


def test_a_crowd_of_victims_resumes_in_the_order_of_priority():
    # Job k comes at k, is interrupted half done at k + 1, and ends at 2 N - k.
    door = source(trace=trace([*range(N)], priority=[*range(N)]))
    result = play(door, server(2, discipline="priority", preempt="resume"), until="empty")
    expect(result, "desk", preemptions=N - 1, present__max=N, response__min=2)
    expect(result, "desk", response__max=2 * N, response__mean=N + 1)


def test_a_crowd_shares_a_server():
    # The job of size k ends at N + (N - 1) + ... + (N - k + 1).
    result = crowd(server(discipline="sharing"), service=[rank + 1 for rank in SHUFFLED])
    expect(result, "out", first=N, last=N * (N + 1) / 2, cycle__mean=(N + 1) * (2 * N + 1) / 6)


@pytest.mark.slow
def test_counts_go_past_32_bits():
    jobs = 2**32 + 5
    result = play(source(arrival=2), server(1), until=2 * jobs + 1)
    assert result["run.events"] == 2 * jobs
    for name in ("door.made", "desk.completed", "desk.wait.n", "out.count", "out.cycle.n"):
        assert result[name] == jobs
    expect(result, "desk", response__mean=1, response__p95=1, utilization=jobs / (2 * jobs + 1))
