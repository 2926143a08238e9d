"""The options of a table, and what is refused or warned of without them."""

import datetime as dt
import pickle
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import qsim as q
from qsim.report import render
from qsim.study.checking import check_model
from tests.model.test_trace import saved

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def model(content, desk=(), time_unit="min", until="empty", **options):
    file = content if isinstance(content, pd.DataFrame | Path) else saved(content)
    return q.Model(
        q.Source("door", trace={"file": file, **options} if options else file, to="desk"),
        q.Server("desk", **{"service": 1, "to": "out", **dict(desk)}),
        q.Sink("out"),
        time_unit=time_unit,
        run={"until": until},
    )


def times(content, **options):
    return model(content, **options).nodes[0].trace.times.tolist()


def services(content, desk=(), **options):
    log = q.run(model(content, {"units": 9, **dict(desk)}, **options)).log.to_frame()
    visits = log[log.node == "desk"].sort_values("job")
    return (visits.end - visits.start).tolist()


def refusal(content, **options):
    with pytest.raises(q.ModelError) as error:
        model(content, **options)
    return str(error.value)


def warnings(content, **options):
    return " ".join(model(content, **options)._warnings)


CALLS = "Id,Began,Answered,Talk\n1,2026-05-04 09:00,2026-05-04 09:01,120\n2,2026-05-04 09:30,,90\n"
AUTUMN = "time\n2026-10-25 01:30 CEST\n2026-10-25 02:30 CEST\n2026-10-25 02:30 CET"


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (CALLS, {"time": "began"}, [540, 570]),
        (CALLS, {"time": 2, "origin": "first"}, [0, 30]),
        (CALLS, {"time": "Began", "origin": "8:00"}, [60, 90]),
        (CALLS, {"time": "Began", "origin": "2026-05-03 23:00"}, [600, 630]),
        (CALLS, {"time": "Began", "origin": dt.datetime(2026, 5, 4, 9)}, [0, 30]),
        ("Report\nMade,2026-05-09\n\nNo,Seen,Talk\n1,2026-05-04 08:05,0:02:30", {}, [485]),
        ("no,date\n1,2026-05-04 08:05", {}, [485]),
        ("date,Seen\n2026-05-04,8:05\n2026-05-05,8:05", {}, [485, 1925]),
        ("7,a\n9,b", {"header": False, "time": 1}, [7, 9]),
        ("7\n9", {"header": False}, [7, 9]),
        ("time kind\n7 a", {"separator": " "}, [7]),
        ("time;kind\n1.500;a", {"decimal": ","}, [1500]),
        ("time;kind\n1.500;a", {"decimal": "."}, [1.5]),
        ("čas\n7".encode("cp1250"), {"encoding": "cp1250", "time": "čas"}, [7]),
        ("time\n90\n150", {"unit": "seconds"}, [1.5, 2.5]),
        ("time\n1777885200\n1777887000", {"unit": "s", "origin": "midnight"}, [540, 570]),
        ("time\n130\n1300\n5", {"format": "%H%M"}, [5, 90, 780]),
        ("time\n0850\n0905", {"unit": "min"}, [850, 905]),
        ("time\n3/2/2026 8:00\n4/2/2026 8:00", {"date_format": "%d/%m/%Y"}, [480, 1920]),
        ("date,time\n260414,8:00\n260415,8:00", {"date_format": "%y%m%d"}, [480, 1920]),
        ("Day,time\n1,8:00\n3,8:00", {"date": "Day", "date_format": "%j"}, [480, 3360]),
        ("date,time\n2026-03-02,60\n2026-03-03,60", {"unit": "s"}, [1, 1441]),
        ("date,time\n2026-03-02,23:00\n2026-03-02,25:00", {}, [1380, 1500]),
        ("date,time\n2026-03-02,1:00\n2026-03-03,25:00", {}, [60, 1500]),
        ("date,time\n2026-03-02,1:00\n2026-03-03,2:00", {"date": False}, [60, 120]),
        ("date,time\n14.04.2026,8h15\n15.04.2026,7h05", {}, [495, 1865]),
        ("time\n07.03.30\n13.55.15", {}, [423.5, 835.25]),
        (
            "date,time\n2026-03-02 09:00,1900-01-01 8:00\n2026-03-03,1900-01-01 7:00",
            {},
            [480, 1860],
        ),
        ("time\n2026-03-29 01:30\n2026-03-29 03:30", {"timezone": "Europe/Paris"}, [90, 150]),
        ("time\n2026-07-01T23:30Z", {"timezone": "Europe/Paris"}, [90]),
        (AUTUMN, {"timezone": "Europe/Paris"}, [90, 150, 210]),
        ("time\n2026-03-01 12:00 GMT-5\n2026-03-01 12:00 GMT-8", {}, [720, 900]),
        ("time,n\n5,2\n1,0\n3,1", {"count": "n"}, [3, 5, 5]),
        ('"The\ntime",kind\n4,a', {"time": "The time"}, [4]),
        ([["time"], [dt.time(23)], [dt.datetime(1900, 1, 1, 1)]], {}, [1380, 1500]),
    ],
)
def test_options_and_the_file_settle_the_times(content, options, expected):
    assert times(content, **options) == expected


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (CALLS, {}, "'Began', 'Answered' all hold instants; name the one of arrivals, as in"),
        (CALLS, {"time": "Begun"}, "no column 'Begun' for the option 'time'; did you mean 'Began'"),
        (CALLS, {"time": "Answered"}, "row 3, column 'Answered': an empty cell"),
        (CALLS, {"time": "Began", "origin": "9:15"}, "row 2, column 'Began'"),
        (CALLS, {"time": "Began", "origin": "soon"}, "the option 'origin' takes"),
        (CALLS, {"time": "Began", "tme": 1}, "unknown field; did you mean 'time'"),
        (CALLS, {"time": "Began", "format": "%H%M"}, "does not fit the pattern %H%M"),
        (CALLS, {"format": "%Q"}, "a strptime pattern"),
        (CALLS, {"timezone": "Mars/Olympus"}, "a zone such as"),
        (CALLS, {"encoding": "hex"}, "an encoding such as"),
        (CALLS, {"sheet": "May"}, "only a workbook"),
        (CALLS, {"time": "Began", "service": {"dsk": "Talk"}}, "did you mean 'desk'"),
        ("time\n0850\n0905", {}, "the option 'format'"),
        ("date,time\n2026-03-02,8.15\n2026-03-02,9.30", {}, "the option 'format'"),
        ("date,time\n2026-03-02,815\n2026-03-03,900", {}, "the option 'format'"),
        ("time\n02:15.5", {}, "%M:%S.%f"),
        ("date,time\n260414,8:00", {}, "the option 'date_format'"),
        ("date,time\n46083,8:00", {}, "spreadsheet's number"),
        ("time\n30/12 8:00\n02/01 8:00", {"format": "%d/%m %H:%M"}, "neither has a year"),
        (AUTUMN, {}, "row 4, column 'time': '2026-10-25 02:30 CET' names another zone"),
        (AUTUMN, {"timezone": "Asia/Tokyo"}, "names no time of the zone"),
        ("time\n2026-03-29 02:30", {"timezone": "Europe/Paris"}, "was skipped"),
        ("time,n\n1,2.5", {"count": "n"}, "row 2, column 'n': '2.5' is not a count"),
        ("time,n\n1,1e12", {"count": "n"}, "must add up to"),
        ("Seen,kind\n-,(m)\n2026-03-02 8:00,a\n2026-03-02 9:00,a", {}, "row 2, column 'Seen'"),
        ("time\n46083.34375\n46083.5697916667", {"unit": "s"}, "spreadsheet's number"),
        ("1,a\n2,b", {}, "set the option 'header' to false"),
        ("time,Talk\n1,long", {"service": "Talk"}, "column 'Talk': 'long' is not a number"),
        ("time,service\n1,PT5M", {}, "'PT5M' is not a number"),
        ('time,service\n1,"1,500"', {}, "may mean 1.5 or 1500; give the option 'decimal'"),
    ],
)
def test_a_refusal_names_what_settles_it(content, options, words):
    assert words in refusal(content, **options)


def test_service_times_take_the_unit_a_pattern_or_one_server():
    assert services(CALLS, time="Began", service="Talk", unit="s") == [2, 1.5]
    assert services("time,T\n0,02:30", service="T", service_format="%M:%S") == [2.5]
    assert services("time,service\n0,0 days 00:02:30\n0,1 day 00:00:00") == [2.5, 1440]
    assert services([["time", "service"], [0, dt.datetime(1900, 1, 1, 1)]]) == [1500]
    two = model("time,Talk\n0,5\n0,", service={"desk": "Talk"}).to_dict()
    two["nodes"][1] |= {"units": 2, "to": "till"}
    two["nodes"].append({"type": "server", "name": "till", "service": 2, "to": "out"})
    result = q.run(q.Model.from_dict(two))
    assert (result["desk.service.mean"], result["till.service.mean"]) == (3, 2)


def test_the_unit_reaches_each_attribute_that_is_used_as_a_time():
    desk = {"service": {"attr": "work"}}
    assert services("time,work\n0,90", desk, unit="s") == [1.5]


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        ({"by": "code", "map": {"01": 1, "1": 2, "24h": 3}, "default": 9}, [1, 2, 3]),
        ({"by": "code", "map": {1: 2, 1440: 3}, "default": 9}, [2, 2, 3]),
        ("5 if code == '01' else 6", [5, 6, 6]),
    ],
)
def test_a_label_matches_as_typed_and_else_as_its_number(service, expected):
    assert services("time,code\n0,01\n1,1\n2,24h", {"service": service}) == expected


def test_a_label_that_is_also_used_as_a_number_gets_a_warning():
    desk = {"service": {"by": "sla", "map": {"24h": 1}, "default": {"attr": "sla"}}}
    assert "'24h' of log.csv does not match" in warnings("time,sla\n0,24h", desk=desk)


def test_columns_that_the_model_does_not_use_cannot_stop_it():
    log = 'time,Priority,Service,cost,note,note\n0,High,Loan,"1,500",a,b'
    assert services(log) == [1]
    assert "'High' is not a number" in refusal(log, desk={"discipline": "priority"})
    assert "may mean" in refusal(log, desk={"service": "cost / 100"})
    assert "two columns" in refusal(log, desk={"service": {"by": "note", "map": {"a": 1}}})
    assert "`kind: Service`" in refusal(
        log, desk={"service": {"by": "service", "map": {"Loan": 1}}}
    )


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("time,Qty\n0,3\n5,1", {}, "`count: Qty`"),
        ("time,In\n8:00,31\n9:00,40\n10:00,12\n11:00,9\n12:00,5", {}, "`count: In`"),
        ("time,TalkTime\n0,31\n5,40", {}, "`service: TalkTime`"),
        ("Tag,time\n2026-03-02,8:00\n2026-03-03,8:00", {}, "`date: Tag`"),
        ("time\n500\n600", {"until": 100}, "before the first row"),
        ("time\n1777885200\n1777887000", {}, "`origin: first`"),
        ([["time", "service"], [1, "=2*3"]], {}, "formulas with no stored value"),
        ("time\n2026-10-25 02:30", {"timezone": "Europe/Paris"}, "came twice"),
    ],
)
def test_a_likely_mistake_gets_a_warning(content, options, words):
    assert words in warnings(content, **options)


def test_an_ordinary_log_gets_none():
    log = "No,time,Wait time,Ward,Age\n1,2026-03-02 8:00,4,2A,31\n2,2026-03-02 9:10,7,2B,64"
    assert warnings(log) == ""
    assert warnings("time,qty\n0,3\n5,1", desk={"service": "2 * qty"}) == ""


def test_check_and_the_report_say_how_a_trace_was_read():
    calls = model(CALLS, time="Began", service="Talk", unit="s")
    said = (
        "door replays 2 rows of log.csv, from 2026-05-04 09:00:00 to 2026-05-04 09:30:00 (times "
        "540 to 570 min). Columns used: 'Began', 'Talk'. Ignored: 'Id', 'Answered'."
    )
    for report in (check_model(calls), q.run(calls)):
        assert said in " ".join(render(report).split())


def test_a_sheet_is_chosen_by_name_or_as_pandas_counts():
    workbook = openpyxl.Workbook()
    for name, time in (("Feb", 1), ("March", 2)):
        workbook.create_sheet(name).append(["time"])
        workbook[name].append([time])
    workbook.save("year.xlsx")
    assert times(Path("year.xlsx"), sheet="march") == times(Path("year.xlsx"), sheet=2) == [2]
    assert "give the option 'sheet'" in refusal(Path("year.xlsx"))
    assert "did you mean 'March'" in refusal(Path("year.xlsx"), sheet="Marc")


def test_a_huge_duration_in_a_workbook_is_a_number():
    with zipfile.ZipFile(saved([["time", "x"], [1, dt.timedelta(days=7)]])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile("huge.xlsx", "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(b"<v>7</v>", b"<v>1772439300000</v>"))
    assert model(Path("huge.xlsx")).nodes[0].trace.column("x").cells() == [1772439300000]


@pytest.mark.parametrize("holder", ["frame", "index", "parquet"])
def test_frames_and_parquet_are_read_as_their_types_say(holder):
    frame = pd.DataFrame(
        {
            "Began": pd.to_datetime(["2026-05-04 09:00", "2026-05-04 09:30"]).tz_localize("CET"),
            "service": pd.to_timedelta([90, None], "s"),
            "size": [1.125, 2.5],
        }
    )
    frame.to_parquet("log.parquet")
    source = {"frame": frame, "index": frame.set_index("Began"), "parquet": Path("log.parquet")}
    built = model(source[holder])
    data = built.nodes[0].trace.to_data()
    assert (data["times"], data["columns"]) == (
        [540, 570],
        {"service": [1.5, None], "size": [1.125, 2.5]},
    )
    built.save("model.json")
    assert q.load("model.json") == built == pickle.loads(pickle.dumps(built))
    assert built.with_values({"time_unit": "h"}).nodes[0].trace.times.tolist() == [9, 9.5]


def test_the_long_form_is_saved_changed_and_stored():
    calls = model(CALLS, time="Began", service="Talk", unit="s")
    calls.save("model.yaml")
    assert "Began" in Path("model.yaml").read_text() and q.load("model.yaml") == calls
    assert calls.with_values({"door.trace.origin": "first"}).nodes[0].trace.times[0] == 0
    q.replicate(calls).save("calls.study")
    Path("log.csv").unlink()
    assert q.run(q.load_study("calls.study").model)["desk.service.mean"] == 1.75


def test_a_label_in_curly_quotes_is_the_label():
    Path("model.yaml").write_text(
        "nodes:\n- {type: source, name: a, times: [0], kind: \u201cvip\u201d, to: b}\n"
        "- {type: sink, name: b, label: '\u201cout\u201d'}",
        encoding="utf-8",
    )
    typed = q.load("model.yaml")
    typed.save("again.yaml")
    assert typed.nodes[0].kind == "vip" and q.load("again.yaml") == typed
