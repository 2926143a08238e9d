import pytest

import qsim as q
from qsim.study.checking import check_model
from tests.report.samples import HOSTILE, desk, line


@pytest.fixture(scope="session")
def study():
    return q.replicate(desk(), series="desk.queue", grid=100)


@pytest.fixture(scope="session")
def comparison():
    return q.compare(desk())


@pytest.fixture(scope="session")
def sweep():
    return q.sweep(desk(), {"c": [1, 2, 3]}, require="desk.wait.mean<=0.2")


@pytest.fixture(scope="session")
def hostile():
    return q.replicate(line(HOSTILE, name="</title><i>x", description="<img src=x>\x1b"))


@pytest.fixture(scope="session")
def results(study, comparison, sweep):
    """One of each thing that can be reported."""
    return {
        "run": q.run(desk()),
        "study": study,
        "comparison": comparison,
        "sweep": sweep,
        "warmup": q.suggest_warmup(desk()),
        "solution": q.solve(desk()),
        "check": check_model(desk()),
    }


@pytest.fixture(params=["run", "study", "comparison", "sweep", "warmup", "solution", "check"])
def any_result(request, results):
    return results[request.param]
