"""Nothing that Python can pass to the core crashes the interpreter."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import qsim as q
from qsim.lowering import lower
from qsim_core.engine import Engine
from tests.engine.plant import expect, model, server, source
from tests.engine.subprocesses import python

QUEUE = model(source(arrival=1), server(0.5))


@pytest.mark.parametrize(
    ("target", "seeds"), [("engine", 3000), ("bytecode", 2000), ("classes", 40)]
)
def test_the_core_survives_the_fuzzer(target, seeds):
    accepted = int(python("-m", "tests.safety.fuzz", target, "0", str(seeds)).split()[-1])
    assert accepted > seeds / 4  # or the fuzzer would only be testing the first check


def test_an_engine_refuses_to_be_entered_from_the_rows_that_it_is_reading():
    engine = Engine(lower(QUEUE).tables)
    engine.start(1)
    with pytest.raises(RuntimeError, match="in use"):
        engine.replace_time(1, (engine.step(5, 100) for _ in range(1)), 0, [])
    assert engine.now == 0


def race(advance):
    """Threads take steps until one of them has been refused. Returns the number of steps taken."""
    steps, refusals = [], []

    def drive():
        while not refusals and len(steps) < 1000:
            try:
                steps.append(advance())
            except RuntimeError as error:
                refusals.append(error)

    with ThreadPoolExecutor(3) as pool:
        for future in [pool.submit(drive) for _ in range(3)]:
            future.result()
    assert "in use by another thread" in str(refusals[0])
    return len(steps)


def test_a_running_simulation_refuses_a_second_thread_and_is_not_harmed():
    simulation = q.Simulation(QUEUE)
    race(lambda: simulation.run_until(simulation.now + 10**6))
    expect(simulation.result(), "desk", completed=simulation.now - 1, wait__max=0)


def test_so_does_the_engine_within_it():
    program = lower(QUEUE)
    engine = Engine(program.tables)
    engine.start(1)
    steps = race(lambda: engine.step(1e15, 10**6))
    engine.open_rows(1)
    engine.record()
    figures = dict(zip(program.names, engine.take_rows()[0][0], strict=True))
    assert (figures["run.events"], figures["door.made"]) == (steps * 10**6, steps * 10**6 / 2)
