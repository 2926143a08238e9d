import pytest

import qsim as q
from tests.study.models import queue


def test_a_solution_has_the_names_of_a_run():
    solution = q.solve(queue())
    assert solution["desk.wait.mean"] == pytest.approx(1)
    assert set(solution) <= set(q.run(queue()))


def test_metrics_keeps_only_what_matches():
    assert dict(q.solve(queue(), metrics="*.utilization")) == {"desk.utilization": 0.5}


def test_a_figure_without_a_formula_is_a_key_error():
    with pytest.raises(KeyError, match=r"desk\.wait\.max"):
        q.solve(queue())["desk.wait.max"]
