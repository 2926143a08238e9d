"""The first screen of a page, its plots, and workbooks."""

import io

import openpyxl
import pytest

import qsim as q
from qsim.report import render
from qsim.report.content import describe
from qsim.report.plots.lead_times import lead_times
from qsim.report.plots.states import shares_of
from qsim.report.spoken import spoken_rate, spoken_time
from qsim.report.tidy import tidy
from qsim.report.workbook import as_workbook
from tests.report.samples import HOSTILE, desk, mill, press


def shop():
    """The press's jobs come at 8:01, 8:02 and 8:03, and wait 0, 1 and 4 minutes."""
    measure = {"label": "Queue", "of": "wait", "at": "press", "every": 2, "period": 4}
    changes = {
        "time_unit": "min",
        "start_time": "8:00",
        "run.until": "empty",
        "measures.w": measure,
    }
    return press().with_values(changes | {"targets": ["w.period.*.mean <= 90 s"]})


@pytest.mark.parametrize(
    ("said", "words"),
    [
        (spoken_time(246, "min"), "4.1 h"),
        (spoken_time(0.01, "h"), "36 s"),
        (spoken_time(3, "month"), "3 months"),
        (spoken_rate(0.05, "min"), "3 an hour"),
        (spoken_rate(0.1, "h"), "2.4 a day"),
    ],
)
def test_units_are_those_that_people_say(said, words):
    assert said == words


def test_the_answer_has_the_verdicts_the_measures_output_and_lead_time():
    answer = describe(q.run(shop())).answer
    assert answer.verdicts[0][:4] == (
        "missed",
        "Queue, 8:02 to 8:04, mean",
        "2.5 min",
        "at most 1.5 min",
    )
    assert [tile[:2] for tile in answer.tiles] == [
        ("Queue, mean", "1.67 min"),
        ("Output", "12 an hour"),
        ("Mean lead time", "9 min"),
    ]


def test_the_periods_are_drawn_against_the_target():
    (axes,) = q.run(shop()).plot("periods").axes
    assert [bar.get_height() for bar in axes.patches] == [0, 2.5]
    assert list(axes.lines[-1].get_ydata()) == [1.5, 1.5]
    assert axes.xaxis.get_major_formatter()(2, 0) == "8:02"


def test_lead_time_is_split_into_its_parts():
    belt = {"type": "conveyor", "name": "belt", "length": 3, "speed": 1, "pitch": 1, "to": "out"}
    data = shop().with_values({"oven.to": "out"}).to_dict()
    data["nodes"] = [*data["nodes"][:2], data["nodes"][2] | {"to": "belt"}, belt, data["nodes"][3]]
    times, parts = lead_times(q.run(q.Model.from_dict(data)))
    assert list(times) == [9, 12, 15]
    assert parts == pytest.approx({"work": 6, "waiting": 5 / 3, "blocked": 4 / 3, "transport": 3})


def test_shares_tell_the_kinds_of_downtime_apart():
    model = q.Model(*mill(to="out"), q.Sink("out"), run={"until": 25})
    found = {state: 25 * share for state, share in shares_of(q.run(model), "mill").items()}
    times = {
        "working": 3.75,
        "setting up": 1,
        "failed": 3,
        "maintenance": 2,
        "off duty": 5,
        "idle": 10.25,
    }
    assert found == pytest.approx(times | {"blocked": 0})


def test_a_comparison_says_what_was_changed_and_what_that_did(comparison):
    _, two, unchanged = describe(comparison).answer.options
    assert (two.changes, unchanged.changes) == (["c: 1 → 2"], ["nothing is changed"])
    assert [each.change.split()[0] for each in two.effects if "lead time" in each.label] == ["down"]
    assert {each.change for each in unchanged.effects} == {"no change"}


def test_a_difference_that_is_only_rounding_is_not_charted():
    model = desk().with_values({"scenarios": {"same": {"desk.service": {"exp": "0.1 * 3 / 0.3"}}}})
    assert "Differences from" not in render(q.compare(model), "html")


def test_a_metric_that_is_asked_for_by_name_is_shown():
    assert "desk.response.max" in str(q.replicate(desk(), metrics=["*", "desk.response.max"]))
    assert "desk.response.max" in str(q.compare(desk(), metrics=["*", "desk.response.max"]))


def test_the_bottleneck_names_a_near_tie_and_passes_over_cards():
    model = q.Model(
        q.Source("in", arrival=0, on_full="block", to="take"),
        q.Resource("cards", capacity=4),
        q.Seize("take", needs="cards", queue=0, to="saw"),
        q.Server("saw", service=q.Exp(mean=1), to="drill"),
        q.Server("drill", service=q.Exp(mean=0.98), label="The drill", to="give"),
        q.Release("give", to="out"),
        q.Sink("out"),
        run={"until": 50_000},
    )
    text = " ".join(str(q.run(model)).split())
    assert "Bottleneck: saw works 81%" in text and "Nearly as busy: The drill (79%)" in text
    assert "capped by cards (100%)" in text


def test_the_diagram_obeys_places_labels_and_hidden():
    changes = {
        "in.x": 9,
        "in.y": 0,
        "out.x": 0,
        "out.y": 0,
        "oven.hidden": True,
        "press.label": "Big",
    }
    texts = q.run(press().with_values(changes)).plot("network").axes[0].texts
    places = {text.get_text(): text.get_position()[0] for text in texts}
    assert places["out"] < places["in"] and "Big" in places and "oven" not in places


def test_a_workbook_holds_the_rows_of_the_csv_file(any_result):
    book = openpyxl.load_workbook(io.BytesIO(as_workbook(any_result)))
    header, rows = tidy(any_result)
    first, *found = book["Figures"].values
    assert first == header and len(found) == len(rows)
    assert found[-1] == pytest.approx(tuple(None if cell != cell else cell for cell in rows[-1]))


def test_text_in_a_workbook_stays_text(hostile):
    book = openpyxl.load_workbook(io.BytesIO(as_workbook(hostile)))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {HOSTILE[1], f"{HOSTILE[1]}.utilization"} <= {cell.value for cell in cells}
