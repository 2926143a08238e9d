import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from qsim.study.analysis.student import t_factor


@pytest.mark.parametrize("confidence", [0.1, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999, 0.99999])
def test_the_factor_is_scipys_at_any_degrees_of_freedom(confidence):
    degrees = [*range(1, 130), 500, 998, 999, 1000, 1001, 10**4, 10**6, 10**9]
    found = [t_factor(confidence, each) for each in degrees]
    np.testing.assert_allclose(found, stats.t.isf((1 - confidence) / 2, degrees), rtol=1e-10)


def test_there_is_no_factor_without_a_degree_of_freedom():
    assert math.isnan(t_factor(0.95, 0))


def test_the_factor_owes_nothing_to_the_c_library(monkeypatch):
    exact = SimpleNamespace(sqrt=math.sqrt, fsum=math.fsum, pi=math.pi)
    monkeypatch.setattr("qsim.study.analysis.student.math", exact)
    assert t_factor(0.951, 7) > t_factor(0.951, 8) > t_factor(0.951, 2000)
