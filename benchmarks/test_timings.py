"""Every timing under pytest-benchmark, for its statistics, histograms and saved runs."""

import pytest

from benchmarks.timings import TIMINGS


@pytest.mark.parametrize("name", TIMINGS)
def test_timing(benchmark, name):
    benchmark.group = name.partition("/")[2]
    units = benchmark.pedantic(TIMINGS[name](), rounds=3, warmup_rounds=1)
    benchmark.extra_info["units"] = float(units)
    assert units > 0
