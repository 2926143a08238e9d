"""Small Markovian models against the stationary distribution of their chains."""

import numpy as np
import pytest

import qsim as q

REPLICATIONS = 40


def stationary(start, moves):
    """The long-run share of time in each state; `moves(*state)` yields (rate, next state)."""
    states, rates = [start], []
    for origin, state in enumerate(states):
        for rate, target in moves(*state):
            if rate:
                states += [target] * (target not in states)
                rates.append((origin, states.index(target), rate))
    balance = np.zeros((len(states), len(states)))
    for origin, target, rate in rates:
        balance[target, origin] += rate
        balance[origin, origin] -= rate
    balance[0] = 1
    return dict(zip(states, np.linalg.solve(balance, np.eye(len(states))[0]), strict=True))


def assert_agrees(nodes, shares, rewards):
    model = q.Model.from_dict({"nodes": [*nodes, {"type": "sink", "name": "out"}]})
    study = q.replicate(model, until=4200, warmup=200, replications=REPLICATIONS, seed=1)
    for metric, reward in rewards.items():
        exact = sum(share * reward(*state) for state, share in shares.items())
        error = study[metric].sd / REPLICATIONS**0.5
        assert error < 0.02 * exact, f"{metric} is too noisy to tell anything"
        assert study[metric].mean == pytest.approx(exact, abs=4 * error), metric


def arrivals(rate, to, name="in", **fields):
    return {"type": "source", "name": name, "rate": rate, "to": to, **fields}


def station(name, rate, to="out", **fields):
    return {"type": "server", "name": name, "service": {"exp": 1 / rate}, "to": to, **fields}


def test_a_tandem_line_blocks_after_service():
    def moves(first, second):  # a third job at the second station is one blocked at the first
        yield 1.0 * (first + (second == 3) < 3), (first + 1, second)
        yield 1.5 * (first > 0 and second < 3), (first - 1, second + 1)
        yield 0.9 * (second > 0), (first, second - 1)

    assert_agrees(
        [arrivals(1, "a"), station("a", 1.5, "b", queue=2), station("b", 0.9, queue=1)],
        stationary((0, 0), moves),
        {
            "a.blocked": lambda first, second: second == 3,
            "wip.average": lambda first, second: first + second,
            "out.throughput": lambda first, second: 0.9 * (second > 0),
        },
    )


@pytest.mark.parametrize("discipline", ["fifo", "lifo", "random"])
def test_callers_balk_and_renege(discipline):
    def moves(n):
        yield 3 * (n < 7) * (0.6 if n >= 4 else 1), (n + 1,)
        yield min(n, 2) + 0.5 * max(n - 2, 0), (n - 1,)

    balk = {"p": {"by": "waiting", "at": [0, 2], "values": [0, 0.4]}}
    waiting = {"queue": 5, "discipline": discipline, "balk": balk, "renege": {"after": {"exp": 2}}}
    assert_agrees(
        [arrivals(3, "desk"), station("desk", 1, units=2, **waiting)],
        stationary((0,), moves),
        {"desk.queue.average": lambda n: max(n - 2, 0), "out.throughput": lambda n: min(n, 2)},
    )


@pytest.mark.parametrize("clock", ["calendar", "busy"])
def test_a_machine_fails_on_either_clock(clock):
    def moves(waiting, loaded, failed):
        starts = not (loaded or failed)
        yield 1.0 * (starts or waiting < 3), (waiting + (not starts), loaded or starts, failed)
        yield 2.0 * (loaded and not failed), (max(waiting - 1, 0), waiting > 0, False)
        yield 0.25 * (not failed and (loaded or clock == "calendar")), (waiting, loaded, True)
        takes_next = not loaded and waiting > 0
        yield 0.5 * failed, (waiting - takes_next, loaded or takes_next, False)

    breakdown = {"mtbf": {"exp": 4}, "mttr": {"exp": 2}, "clock": clock}
    assert_agrees(
        [arrivals(1, "mill"), station("mill", 2, queue=3, breakdown=breakdown)],
        stationary((0, False, False), moves),
        {
            "mill.down": lambda waiting, loaded, failed: failed,
            "mill.utilization": lambda waiting, loaded, failed: loaded and not failed,
            "mill.queue.average": lambda waiting, loaded, failed: waiting,
        },
    )


def test_failed_machines_wait_for_a_fitter():
    def moves(failed):
        yield 0.2 * (5 - failed), (failed + 1,)
        yield 0.5 * min(failed, 2), (failed - 1,)

    breakdown = {"mtbf": {"exp": 5}, "mttr": {"exp": 2}, "needs": [{"resource": "fitters"}]}
    assert_agrees(
        [
            {"type": "resource", "name": "fitters", "capacity": 2},
            station("looms", 1, "looms", units=5, initial=5, breakdown=breakdown),
        ],
        stationary((0,), moves),
        {"looms.down": lambda n: n / 5, "fitters.average_in_use": lambda n: min(n, 2)},
    )


@pytest.mark.parametrize("rule", ["resume", "resample"])
def test_urgent_jobs_interrupt_the_others(rule):
    def moves(urgent, other):
        yield 0.5 * (2 - urgent), (urgent + 1, other)
        yield 0.5 * (3 - other), (urgent, other + 1)
        yield 1.0 * urgent, (urgent - 1, other)
        yield 1.0 * min(other, 2 - urgent), (urgent, other - 1)

    crowd = {"type": "burst", "to": "rest"}
    assert_agrees(
        [
            {**crowd, "name": "urgent", "count": 2, "priority": 1},
            {**crowd, "name": "other", "count": 3},
            {"type": "delay", "name": "rest", "time": {"exp": 2}, "to": "desk"},
            station("desk", 1, "rest", units=2, discipline="priority", preempt=rule),
        ],
        stationary((0, 0), moves),
        {"desk.present.average": lambda urgent, other: urgent + other},
    )


def test_shoppers_join_the_shorter_line_and_jockey():
    def moves(a, b):
        yield 1.5 * (min(a, b) < 4), (a + 1, b) if a <= b else (a, b + 1)
        yield 0.6 * (a > 0), (a, b - 1) if b - (a - 1) >= 2 else (a - 1, b)
        yield 1.2 * (b > 0), (a - 1, b) if a - (b - 1) >= 2 else (a, b - 1)

    route = {"least": ["a", "b"], "count": "present", "jockey": 2}
    assert_agrees(
        [arrivals(1.5, route), station("a", 0.6, queue=3), station("b", 1.2, queue=3)],
        stationary((0, 0), moves),
        {"a.present.average": lambda a, b: a, "b.present.average": lambda a, b: b},
    )


def test_an_oven_bakes_packs_of_three():
    def moves(loose, packs):
        yield 2.0 * (loose < 3), (0, packs + 1) if loose == 2 and packs < 2 else (loose + 1, packs)
        yield 0.7 * (packs > 0), (0, packs) if loose == 3 else (loose, packs - 1)

    tray = {"type": "combine", "name": "tray", "size": 3, "queue": 3, "to": "oven"}
    assert_agrees(
        [arrivals(2, "tray"), tray, station("oven", 0.7, queue=1)],
        stationary((0, 0), moves),
        {
            "wip.average": lambda loose, packs: loose + 3 * packs,
            "oven.utilization": lambda loose, packs: packs > 0,
        },
    )
