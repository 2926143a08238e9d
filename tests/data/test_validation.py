"""Right and wrong models, beside the logs of right ones."""

import pandas as pd
import pytest
from scipy import stats

import qsim as q
from qsim import examples
from tests.data.synthetic import COLUMNS, PHARMACY, client_log

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")

SLOWER = {
    "bank": {"tellers.service": {"lognormal": {"mean": 6, "sd": 2.4}}},
    "call-centre": {"agents.service": {"exp": 120}},
    "treatment-centre": {"examination.service": {"normal": [19.2, 2]}},
}


@pytest.mark.parametrize("name", SLOWER)
def test_a_right_model_passes_and_one_whose_service_is_a_fifth_off_does_not(name):
    model = examples.load(name)
    log = q.run(model, seed=10**6).log.to_frame()
    assert q.validate(model, log, replications=400).passed
    wrong = q.validate(model.with_values(SLOWER[name]), log, replications=400)
    assert f"{next(iter(SLOWER[name]))}.mean" in wrong.outside and not wrong.passed


@pytest.mark.soak
@pytest.mark.parametrize("days", [1, 5])
def test_the_logs_of_a_right_model_pass_as_often_as_the_confidence_says(days):
    logs = (client_log(PHARMACY, days, seed=10**6 + 10 * trial) for trial in range(150))
    failed = sum(not q.validate(PHARMACY, log, **COLUMNS).passed for log in logs)
    assert failed <= stats.binom(150, 0.05).ppf(0.999)


def test_the_log_s_figures_are_those_of_a_worked_timeline():
    log = pd.DataFrame(
        [
            (1, "Desk", 0, 0, 4),
            (2, "Desk", 1, 4, 8),
            (3, "Desk", 2, None, 3),
            (4, "Desk", 10, 10, 14),
            (4, "lab", 14, 14, 15),
        ],
        columns=["case", "activity", "entry", "start", "end"],
    )
    model = q.Model(
        q.Source("in", times=[0, 1, 2, 10], to="desk"),
        q.Server(
            "desk",
            service=4,
            renege={"after": {"attr": "patience"}},
            set={"patience": "4 - 3 * (now == 2)"},
            to="out",
        ),
        q.Sink("out"),
        run={"until": "empty"},
    )
    found = q.validate(model, log, replications=2)
    assert {name: check.log for name, check in found.figures.items()} == pytest.approx(
        {
            "in.made": 4,
            "out.cycle.mean": (4 + 7 + 5) / 3,
            "desk.completed": 3,
            "desk.wait.mean": 1,
            "desk.service.mean": 4,
            "desk.reneged": 1,
            "desk.utilization": 12 / 15,
        }
    )
    assert found.outside == ["out.cycle.mean"] and "'lab'" in found.notes[0]
    assert found.to_frame().outside.sum() == 1


def test_a_model_that_starts_at_opening_time_takes_an_origin():
    log = client_log(PHARMACY, 5)
    rates = {"step": 60, "values": PHARMACY.nodes[0].rate["values"][9:]}
    day = PHARMACY.with_values({"door.rate": rates, "door.stop": None, "run.until": "9 h"})
    assert q.validate(day, log, origin="9:00", **COLUMNS).passed
    with pytest.raises(q.StudyError, match="the option 'origin'"):
        q.validate(day, log, **COLUMNS)


def test_a_log_without_entries_is_compared_from_each_first_start():
    columns = {name: header for name, header in COLUMNS.items() if name != "entry"}
    found = q.validate(PHARMACY, client_log(PHARMACY, 5), **columns)
    assert found.passed and "counter.wait.mean" not in found.figures
    assert found.figures["home.cycle.mean"].mean < 7  # the wait of 15 is left out


def test_a_log_of_another_place_is_refused():
    with pytest.raises(q.StudyError, match="none of its activities"):
        q.validate(examples.load("bank"), client_log(PHARMACY), **COLUMNS)
