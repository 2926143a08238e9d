import os
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

import qsim as q
from tests.study.models import assert_same_bits, with_function


def test_a_closure_gives_the_same_bits_in_other_processes():
    mean = 0.8

    def service(sim):
        sim.state.served = getattr(sim.state, "served", 0) + 1
        return sim.rng.exponential(mean) + 1 / sim.state.served

    def sign(sim):
        sim.variables.process = os.getpid()

    model = with_function(service, replications=40)
    model = q.Model.from_dict(model.to_dict() | {"variables": {"process": 0}})
    model = model.with_values({"out.on_enter": sign})
    shared = q.replicate(model, workers=2)
    assert len(set(shared.samples("process.now"))) == 2
    alone = q.replicate(model, workers=1)
    assert (shared.samples("desk.wait.mean") == alone.samples("desk.wait.mean")).all()


def test_a_short_study_starts_no_process(monkeypatch):
    monkeypatch.setattr("qsim.study.running.pool.START_UP", 600)
    seen = []
    q.replicate(with_function(lambda sim: seen.append(sim.now) or 1), replications=4)
    assert len(seen) == q.replicate(with_function(1), replications=4).samples("desk.wait.n").sum()


def test_an_exception_comes_out_as_itself_for_the_lowest_seed():
    class Jam(Exception):
        def __init__(self, *, lock):  # so that it cannot be pickled
            self.lock = lock

    def service(sim):
        if sim.rng.random() < 0.002:
            raise Jam(lock=threading.Lock())
        return 1

    notes = []
    for options in ({"workers": 1}, {"workers": 3}, {"executor": ThreadPoolExecutor(2)}):
        with pytest.raises(Jam) as caught:
            q.replicate(with_function(service), replications=100, **options)
        assert "raise Jam" in "".join(traceback.format_tb(caught.tb))
        notes.append(caught.value.__notes__)
    assert notes[0] == notes[1] == notes[2] and "desk" in notes[0][0]


def test_a_function_that_cannot_be_sent_runs_on_one_core():
    lock = threading.Lock()
    model = with_function(lambda sim: sim.rng.random() + lock.locked(), until=2000, replications=40)
    with pytest.warns(q.StudyWarning, match="one core.*cannot be pickled"):
        study = q.replicate(model, workers=2)
    assert_same_bits(study, q.replicate(model, workers=1))
    with ThreadPoolExecutor(1) as executor, pytest.raises(q.StudyError, match="pickled"):
        q.replicate(model, executor=executor)
