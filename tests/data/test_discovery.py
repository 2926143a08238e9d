"""Models discovered from the logs of known ones."""

import numpy as np
import pandas as pd
import pytest

import qsim as q
from qsim import examples
from tests.data.synthetic import COLUMNS, PHARMACY, bundled, client_log

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def nodes(model):
    return {node.name: node for node in model.nodes}


def own_log(model, replications):
    return q.replicate(model, replications=replications, metrics="run.time").log.to_frame()


@pytest.mark.soak
@pytest.mark.parametrize(
    ("name", "runs"), [("bank", 20), ("call-centre", 100), ("treatment-centre", 200)]
)
def test_a_model_discovered_from_qsim_s_log_gives_back_the_figures_of_its_writer(
    name, runs, tmp_path
):
    writer = examples.load(name).with_values({"run.warmup": 0})
    q.replicate(writer, replications=runs).log.save(tmp_path / "log.csv")
    found = q.discover(tmp_path / "log.csv")
    assert nodes(found).keys() == nodes(writer).keys()
    true, again = (q.replicate(it, replications=20 * runs, seed=10**6) for it in (writer, found))
    ends = (
        "wait.mean",
        "service.mean",
        "utilization",
        "completed",
        "reneged",
        "cycle.mean",
        "made",
    )
    compared = [metric for metric in again if metric.partition(".")[2] in ends]
    assert len(compared) >= 7
    for metric in compared:  # the log, from which all is estimated, shows a figure to sd / √runs
        error = true[metric].sd * (1.1 / runs) ** 0.5
        assert again[metric].mean == pytest.approx(true[metric].mean, abs=4 * error), metric


def test_staffing_rates_and_patience_are_read_off_a_call_centre():
    found = nodes(q.discover(own_log(examples.load("call-centre"), 12), unit="s"))
    assert found["agents"].schedule["values"] == (4, 6, 8, 8, 8, 7, 8, 8, 6, 6, 4)
    assert (found["agents"].schedule["step"], found["calls"].stop) == (3600, 13 * 3600)
    (_, at_once), _ = found["agents"].renege["after"]["mix"]
    assert at_once == pytest.approx(0.1, abs=0.025)  # four standard errors, of 3,000 who must wait


def test_the_bundled_log_is_what_qsim_makes_and_gives_a_model_of_one_day(tmp_path):
    assert examples._log("pharmacy-log").read_text(encoding="utf-8") == bundled()
    model = q.discover(examples._log("pharmacy-log"), **COLUMNS)
    source, counter, advice, _ = model.nodes
    assert (model.time_unit, model.run.until, source.stop) == ("min", "empty", 18 * 60)
    assert (counter.units, advice.units, counter.shifts["windows"]) == (2, 1, ((9 * 60, None),))
    assert "1,861 cases in 10 days" in str(model) and "Assumed" in str(model)
    model.save(tmp_path / "found.yaml")
    assert (tmp_path / "found.yaml").read_text() == str(model)
    assert q.load(tmp_path / "found.yaml") == model


def test_a_place_that_never_empties_gets_repeating_hours():
    shop = q.Model(
        q.Source("in", rate={"step": "12 h", "values": [1, 3]}, per="1 h", to="desk"),
        q.Server("desk", units=2, service=q.Exp(mean=15), to="out", on_close="finish",
                 shifts={"period": "1 d", "windows": [["8:00", "18:00"]]}),
        q.Sink("out"),
        time_unit="min",
        run={"until": "40 d"},
    )  # fmt: skip
    source, desk, _ = q.discover(client_log(shop), **COLUMNS).nodes
    on_duty = np.repeat(desk.schedule["values"], desk.schedule["step"] // 60)
    assert on_duty.tolist() == [0] * 8 + [2] * 10 + [0] * 6
    per_hour = np.repeat(source.rate["values"], source.rate["step"] // 60) * 60 / source.per
    assert [per_hour[:12].mean(), per_hour[12:].mean()] == pytest.approx([1, 3], abs=0.32)


def test_kinds_that_differ_get_their_own_times_and_a_walk_gets_a_delay():
    clinic = q.Model(
        q.Source("in", arrival=10, kind={"choice": {"new": 1, "old": 1}}, to="desk"),
        q.Server("desk", service={"by": "kind", "map": {"new": 6, "old": 2}}, to="walk"),
        q.Delay("walk", time=3, to="nurse"),
        q.Server("nurse", service=4, to="out"),
        q.Sink("out"),
        time_unit="min",
        run={"until": 3000},
    )
    found = nodes(q.discover(client_log(clinic), **COLUMNS))
    assert found["arrivals"].arrival == 10 and found["nurse"].service == 4
    assert found["desk"].service["map"] == {"new": 6, "old": 2}
    assert (found["desk"].to, found["to nurse"].time) == ("to nurse", 3)


def test_xes_events_are_paired_into_visits():
    log = client_log(PHARMACY, 3).rename(
        columns={"Ticket": "case:concept:name", "Step": "concept:name"}
    )
    words = {"Joined": "schedule", "Called": "START", "Done": "complete"}
    events = log.rename(columns=words).melt(
        list(log.columns[:2]), var_name="lifecycle:transition", value_name="time:timestamp"
    )
    visits = q.discover(client_log(PHARMACY, 3), **COLUMNS)
    assert q.discover(events.sample(frac=1, random_state=1)) == visits
    with pytest.raises(q.StudyError, match="no event is a start"):
        q.discover(events[events["lifecycle:transition"] == "complete"])


def test_names_from_a_log_stay_names():
    names = ['a: {b}, "c" #d\nrun: 1', "run", "$x ${y} *", "null", "1.50", "=SUM(A1)"]
    log = pd.DataFrame({"case": 1, "activity": names, "start": range(6), "end": range(1, 7)})
    found = q.discover(log)
    assert [node.name for node in found.nodes[1:-1]] == [names[0], "run step", *names[2:]]
    assert "no entry times" in str(found)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"end": [0, 3]}, "row 1, column 'end': '0' is before the start"),
        ({"case": [1, None]}, "row 2, column 'case': an empty cell"),
        ({"start": [None, None], "end": [2, None]}, "row 2, column 'end'"),
        ({"start": ["1", "soon"]}, "row 2, column 'start'"),
    ],
)
def test_a_bad_row_is_refused(change, words):
    log = pd.DataFrame({"case": [1, 2], "activity": "a", "start": [1, 2], "end": [2, 3], **change})
    with pytest.raises(q.StudyError, match=words):
        q.discover(log)
