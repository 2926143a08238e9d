"""Traces as people save them: each is read right, or refused with the cause."""

import datetime as dt
import zipfile

import openpyxl
import pytest

import qsim as q
from qsim.model.table import columns as table

LOG = "time,kind,service\n0.5,café,2.25\n1250.5,b,3\n12.75,b,1500.5\n"
TIMES = [0.5, 12.75, 1250.5]
COLUMNS = {"kind": ["café", "b", "b"], "service": [2.25, 1500.5, 3]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def replaying(name, time_unit="min"):
    return q.Model.from_dict(
        {
            "time_unit": time_unit,
            "nodes": [
                {"type": "source", "name": "door", "trace": name, "to": "desk"},
                {"type": "server", "name": "desk", "service": 1, "to": "out"},
                {"type": "sink", "name": "out"},
            ],
            "run": {"until": "empty"},
        }
    )


def saved(content):
    """The name of a CSV file with this text or these bytes, or of a workbook with these rows."""
    if isinstance(content, list):
        workbook = openpyxl.Workbook()
        for row in content:
            workbook.active.append(row)
        workbook.save("log.xlsx")
        return "log.xlsx"
    with open("log.csv", "wb") as file:
        file.write(content if isinstance(content, bytes) else content.encode())
    return "log.csv"


def read(content, time_unit="min"):
    data = replaying(saved(content), time_unit).nodes[0].trace.to_data()
    return data["times"], data["columns"]


def refusal(name, time_unit="min"):
    with pytest.raises(q.ModelError) as error:
        replaying(name, time_unit)
    return str(error.value)


def test_a_trace_is_replayed_in_the_order_of_time_with_its_own_service_times():
    result = q.run(replaying(saved("time,kind,service\n4,b,\n1,a,5\n4,a,2\n")))
    # a is served from 1 to 6, b for the server's own 1 until 7, and the second a until 9.
    assert (result["desk.kinds.b.wait.mean"], result["desk.kinds.a.wait.max"]) == (2, 3)
    assert result["run.time"] == 9


RESAVED = {
    "clean": LOG,
    "byte-order mark": "\ufeff" + LOG,
    "Windows line ends": LOG.replace("\n", "\r\n"),
    **{
        encoding: LOG.replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-16", "utf-16-le", "utf-16-be", "cp1252")
    },
    "old Mac line ends": LOG.replace("\n", "\r"),
    "no last line end": LOG.strip(),
    "tabs": LOG.replace(",", "\t"),
    "bars": LOG.replace(",", "|"),
    "spaces": LOG.replace(",", " , "),
    "semicolons": LOG.replace(",", ";"),
    "decimal commas": LOG.replace(",", ";").replace(".", ","),
    "Excel's separator line": "sep=;\n" + LOG.replace(",", ";"),
    "title rows": "Arrivals, week 9\nTime,08:00\n\n" + LOG,
    "empty rows": LOG.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in LOG.split()),
    "letter case": LOG.replace("time,kind,service", "Time,KIND,Service"),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in LOG.split()),
    "thousands": LOG.replace("1250.5", '"1,250.5"').replace("1500.5", "1\u00a0500.5"),
    "European thousands": "time;kind;service\n0,5;café;2,25\n1.250,5;b;3\n12,75;b;1.500,5\n",
    "exponents": LOG.replace("1250.5", "1.2505E+03"),
    "decomposed accents": LOG.replace("é", "e\u0301"),
    "durations": "time,kind,service\n30 s,café,0:02:15\n20:50:30,b,3min\n12.75,b,25 h 30 s\n",
    "workbook": [
        ["Arrivals"],
        [],
        [None, "Time", "Kind", "service"],
        [None, 0.5, "café", dt.time(0, 2, 15)],
        [],
        [None, "1250.5", "b ", 3],
        [None, 12.75, "b", dt.timedelta(minutes=1500.5)],
    ],
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_log_reads_as_the_clean_one(form):
    assert read(RESAVED[form]) == (TIMES, COLUMNS)


MOMENTS = dt.datetime(2026, 3, 2, 8, 15), dt.datetime(2026, 3, 14, 13, 40, 30)
MINUTES = [8 * 60 + 15, 12 * 1440 + 13 * 60 + 40.5]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.000Z",
        "%Y-%m-%dT%H:%M:%S+01:00",
        "%Y%m%dT%H%M%S",
        "%Y/%m/%d %H:%M:%S",
        "%d/%m/%Y %H:%M:%S",
        "%m/%d/%y %I:%M:%S %p",
        "%d.%m.%Y %H:%M:%S",
        "%d-%b-%y %H:%M:%S",
        '"%B %d, %Y %I:%M:%S %p"',
        '"%a, %d %b %Y %H:%M:%S GMT"',
    ],
)
def test_dates_count_from_midnight_of_the_first_day(spelling):
    rows = [moment.strftime(spelling) for moment in reversed(MOMENTS)]
    assert read("\n".join(["time", *rows]))[0] == MINUTES


@pytest.mark.parametrize(
    ("content", "times"),
    [
        ([["time"], *([moment] for moment in MOMENTS)], MINUTES),
        ([["Date", "Time"], *([moment.date(), moment.time()] for moment in MOMENTS)], MINUTES),
        ("date,time\n02/03/2026,8:15\n14/03/2026,13:40:30", MINUTES),
        ("date,time\n2026-03-02,9am\n2026-03-03,9 PM", [540, 1440 + 1260]),
        ("date,time\n2026-03-02,500\n2026-03-03,1500", [500, 1500]),
        ("time\n12:05 AM\n1:30 PM", [5, 810]),
        ("time\n2026-03-29T01:30+01:00\n2026-03-29T03:30+02:00", [90, 150]),
        ("time\n02/03/2026 8:15\n02/03/2026 9:15", [495, 555]),
        ("time\n0:00:00.3\n100:00", [0.005, 6000]),
        ("time;kind\n1,500;a", [1.5]),
        ('time,kind\n"1,500",a\n0.5,a', [0.5, 1500]),
        ([["time"], [1.125]], [1.125]),
    ],
)
def test_what_the_rest_of_the_file_settles_is_read(content, times):
    assert read(content)[0] == times


def test_dates_come_in_the_unit_of_the_model():
    assert read("time\n2026-03-02 06:00\n2026-03-03 12:00", "d")[0] == [0.25, 1.5]


def test_labels_stay_labels():
    columns = read("time,kind,ward,vip\n1,1.0,2A,TRUE\n2,07,2B,false\n3,x,2D,")[1]
    assert columns == {
        "kind": ["1", "07", "x"],
        "ward": ["2A", "2B", "2D"],
        "vip": ["true", "false", None],
    }


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("time\n1\n\nsoon", "log.csv, row 4, column 'time': 'soon' is not a number"),
        ("Log\nTime,kind\n1,a\n,b", "row 4, column 'Time': an empty cell is not a time"),
        ("time\n1\n-2", "row 3, column 'time': '-2' is before time 0"),
        ("time\n1\nNaN", "row 3, column 'time': 'NaN'"),
        ("time,service\n9,n/a\n1,x\n2,4", "row 2, column 'service': 'n/a' is not a number"),
        ("time,service\n1,2\n2,-3", "row 3, column 'service': -3 is below 0"),
        ([["time", "service"], [1, 2], [2, "#N/A"]], "log.xlsx, row 3, column 'service': '#N/A'"),
        ("time\n2026-03-02 8:00\n2026-02-30 8:00", "row 3, column 'time': '2026-02-30 8:00'"),
        ("time\n2026-03-02 8:00\nMarch 3", "row 3, column 'time': 'March 3' is not a whole date"),
        ("time\n02/03/2026\n03/03/2026", "day or its month first"),
        ("time\n26-03-02\n26-03-03", "year first or last"),
        ("time\n13/03/2026\n03/14/2026", "row 3, column 'time': '03/14/2026' has day and month"),
        ("time\n2026-03-02 8:00Z\n2026-03-02 9:00", "a time zone"),
        ("time\n46083.34375\n46083.5697916667", "spreadsheet's number for a date"),
        ("date,time\n2026-03-02,815\n2026-03-02,1500\n2026-03-03,900", "needs its date"),
        ("time;kind\n1.500;a", "'1.500' may mean 1.5 or 1500"),
        ("time,service\n1,5,2,5", "row 2: more cells than the header's 2"),
        ('time,kind\n1,"a\n2,b', "check the quotes"),
        ("time,kind,Kind\n1,a,b", "two columns have this header"),
        ("when,kind\n1,a", "as in `trace: {file: log.csv, time: when}`"),
        ("", "no header"),
        ("time,kind\n", "no rows below the header"),
        (b"PK\x03\x04" + bytes(60), "log.csv: cannot be read as text"),
        (LOG.encode("utf-16")[:-1], "log.csv: cannot be read as text"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(content, words):
    assert words in refusal(saved(content))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file_is_read(encoding):
    log = "time,kind\n" + "1,plain\n" * 50_000 + "2,Größe\n"
    assert read(log.encode(encoding))[1]["kind"][-1] == "Größe"


@pytest.mark.parametrize("cell", ["8:15", "2026-03-02"])
def test_clocks_and_dates_need_a_time_unit(cell):
    assert "time_unit" in refusal(saved(f"time\n{cell}"), time_unit=None)


def test_a_missing_or_damaged_file_is_refused(folder):
    assert "no such file" in refusal("absent.csv")
    whole = (folder / saved([["time"], [1]])).read_bytes()
    for damaged in (LOG.encode(), whole[:-30], whole[:60] + bytes(40) + whole[100:]):
        (folder / "log.xlsx").write_bytes(damaged)
        assert "cannot be read as a workbook" in refusal("log.xlsx")
    with zipfile.ZipFile("log.xlsx", "w") as archive:
        archive.writestr("notes.txt", "time")
    assert "cannot be read as a workbook" in refusal("log.xlsx")


def test_the_sheet_with_a_time_column_is_found_and_two_are_refused():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    for name, time in (("Monday", 1), ("Tuesday", 2)):
        sheet = workbook.create_sheet(name)
        sheet["A1"], sheet["A2"] = "time", time
    workbook.save("week.xlsx")
    assert "'Monday', 'Tuesday'" in refusal("week.xlsx")
    workbook["Monday"].sheet_state = "hidden"
    workbook.save("week.xlsx")
    assert replaying("week.xlsx").nodes[0].trace.times.tolist() == [2]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_a_trace_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(table, limit, 3)
    assert "at most 3" in refusal(saved(LOG))


def test_a_model_saved_elsewhere_takes_its_trace_along(folder):
    model = replaying(saved(LOG))
    (folder / "other").mkdir()
    model.save("other/model.yaml")
    (folder / "log.csv").unlink()
    assert q.load("other/model.yaml") == model


def test_a_long_log_of_dates_is_read_whole():
    start = dt.datetime(2026, 1, 1)
    rows = (str(start + dt.timedelta(seconds=7 * row)) for row in range(50_000))
    assert read("\n".join(["time", *rows]), "s")[0] == list(range(0, 350_000, 7))
