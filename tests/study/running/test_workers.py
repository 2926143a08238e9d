import socket
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count
from multiprocessing import get_context
from types import SimpleNamespace

import psutil
import pytest
from distributed import Client, LocalCluster

import qsim as q
from qsim.study.running.workers import run_chunk
from tests.study.models import assert_same_bits, queue, shop, traced, with_function

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_other_processes_give_the_same_bits_and_need_no_trace_file(tmp_path):
    model = traced(tmp_path)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        remote = q.replicate(model, replications=100, executor=executor)
    assert_same_bits(remote, q.replicate(model, replications=100))


def test_a_fault_on_an_executor_reaches_the_caller():
    with ThreadPoolExecutor(1) as executor, pytest.raises(q.ModelError, match="max_jobs"):
        q.replicate(queue(gap=0.1, max_jobs=50), replications=40, executor=executor)


def test_an_executor_that_fails_ends_the_study_with_the_reason():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(BrokenExecutor, match="after shutdown"):
        q.replicate(queue(), replications=40, executor=executor)


def test_a_worker_of_another_version_refuses_before_it_unpacks_anything():
    with pytest.raises(ValueError, match="install the same one"):
        run_chunk("0.0.1", b"not a spec", range(1))


def test_a_dask_client_or_its_address_gives_the_same_bits(client, tmp_path):
    model = traced(tmp_path)
    for executor in (client, client.scheduler.address):
        remote = q.replicate(model, replications=200, executor=executor)
        assert_same_bits(remote, q.replicate(model, replications=200))


def test_dask_gives_the_same_bits_when_a_worker_is_killed_on_the_way(client, tmp_path):
    executor, turns, mark = client.get_executor(pure=False), count(), tmp_path / "killed"

    def die_once(function, *arguments):
        if not mark.exists():
            mark.touch()
            psutil.Process().kill()
        return function(*arguments)

    def submit(*call):
        return executor.submit(die_once, *call) if next(turns) == 5 else executor.submit(*call)

    model = queue(until=2000, replications=80)
    study = q.replicate(model, executor=SimpleNamespace(submit=submit))
    assert mark.exists()
    assert_same_bits(study, q.replicate(model))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr("qsim.study.running.workers._CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{deaf.getsockname()[1]}"
        with pytest.raises(ValueError, match=f"cannot reach a Dask scheduler at {address}"):
            q.replicate(queue(), executor=address)


def test_logic_and_lambdas_give_the_same_bits_on_dask(client):
    for model in (
        shop(**{"door.arrival": {"exp": 1}}),
        with_function(lambda sim: sim.rng.random()),
    ):
        remote = q.replicate(model, replications=20, executor=client)
        assert_same_bits(remote, q.replicate(model, replications=20, workers=1))
