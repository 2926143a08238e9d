"""Nothing that Python can pass to the core crashes the interpreter."""

import threading

import pytest

import qsim as q
from qsim.lowering import lower
from qsim_core.engine import Engine
from tests.engine.plant import expect, model, server, source
from tests.engine.subprocesses import python

QUEUE = model(source(arrival=1), server(0.5))


@pytest.mark.parametrize(("target", "seeds"), [("engine", 4000), ("classes", 100)])
def test_the_core_survives_the_fuzzer(target, seeds):
    accepted = int(python("-m", "tests.safety.fuzz", target, "0", str(seeds)).split()[-1])
    assert accepted > seeds / 4  # or the fuzzer would only be testing the first check


def test_an_engine_refuses_to_be_entered_from_the_rows_that_it_is_reading():
    engine = Engine(lower(QUEUE).tables)
    engine.start(1)
    with pytest.raises(RuntimeError, match="in use"):
        engine.replace_time(1, (engine.step(5, 100) for _ in range(1)), 0, [])
    assert engine.now == 0


def test_a_simulation_that_is_running_refuses_a_second_thread_and_is_not_harmed():
    simulation, entered, refused = q.Simulation(QUEUE), threading.Event(), threading.Event()

    class SlowTime:
        def __float__(self):
            entered.set()
            refused.wait()
            return 10.0

        def __sub__(self, other):
            return 10.0 - other

        def __rsub__(self, other):
            return other - 10.0

    first = threading.Thread(target=simulation.run_until, args=[SlowTime()])
    first.start()
    try:
        entered.wait()
        for call in (
            simulation.result,
            simulation.reset_statistics,
            lambda: simulation.run_until(5),
        ):
            with pytest.raises(RuntimeError, match="another thread"):
                call()
    finally:
        refused.set()
        first.join()
    expect(simulation.result(), "desk", completed=9)


def test_threads_that_race_for_one_engine_get_an_error_or_a_turn():
    engine, end = Engine(lower(QUEUE).tables), 4_000_000
    engine.start(1)

    def drive():
        while True:
            try:
                if engine.step(end, 50_000):
                    return
            except RuntimeError:
                continue

    threads = [threading.Thread(target=drive) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    engine.open_rows(1)
    engine.record()
    figures = dict(zip(lower(QUEUE).names, engine.take_rows()[0][0], strict=True))
    assert (figures["door.made"], figures["desk.wait.max"]) == (end / 2, 0)
