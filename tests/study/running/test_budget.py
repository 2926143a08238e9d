import threading

import pytest

import qsim as q
from qsim.lowering import Program
from tests.study.models import assert_same_bits, queue


@pytest.fixture(autouse=True)
def small_shares(monkeypatch):
    monkeypatch.setattr("qsim.study.running.budget._FEW_JOBS", 1)


def test_replications_that_outgrow_their_share_give_the_same_bits():
    model = queue(gap=0.5, replications=40, max_jobs=200)  # some 100 jobs by the end
    assert_same_bits(q.replicate(model, workers=8), q.replicate(model, workers=1))


def test_the_engines_of_an_overloaded_model_never_hold_much_more_than_the_limit(monkeypatch):
    live, totals, lock, make = {}, [], threading.Lock(), Program.runner

    class Mark:
        def __del__(self):
            del live[id(self)]

    def runner(program, most_jobs):
        made = make(program, most_jobs)
        made.mark = Mark()
        with lock:
            live[id(made.mark)] = most_jobs
            totals.append(sum(list(live.values())))
        return made

    monkeypatch.setattr(Program, "runner", runner)
    with pytest.raises(q.ModelError, match=r"'desk'.*holds 160,000 jobs.*seed 1\)"):
        q.replicate(queue(gap=0.01, until=1e9, max_jobs=160_000), replications=64, workers=16)
    assert max(totals) == 160_000


@pytest.mark.parametrize("workers", [1, 2, 7, 16])
def test_the_error_is_that_of_the_lowest_failing_seed(workers):
    peaks = q.replicate(queue(), replications=400).samples("wip.max")
    first = 1 + int((peaks > 10).argmax())
    assert first > 5 and (peaks > 10).sum() > 5
    with pytest.raises(q.ModelError, match=rf"with seed {first}\)"):
        q.replicate(queue(max_jobs=10), replications=400, workers=workers)
