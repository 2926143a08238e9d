import os
import sys

import pytest

from tests.engine.subprocesses import python

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "ASAN_OPTIONS" in os.environ,
    reason="needs Linux's account of memory, which a sanitizer distorts",
)


def trial(name):
    return float(python("-m", "tests.safety.memory", name))


@pytest.mark.soak
def test_a_hundred_million_events_take_no_more_memory_than_a_million():
    assert trial("many_events") < 2


@pytest.mark.soak
def test_ten_million_jobs_whose_patience_never_runs_out_take_no_more_memory_than_a_few():
    assert trial("patient_jobs") < 2


@pytest.mark.soak
def test_ten_thousand_runs_leak_nothing():
    assert trial("many_runs") < 2


def test_a_failed_allocation_raises_memory_error_and_later_runs_are_right():
    assert trial("failed_allocations") == 9


@pytest.mark.soak
def test_a_wake_up_through_100_000_stations_needs_little_stack_and_under_4_kb_for_each():
    assert trial("long_wake_up") < 400
