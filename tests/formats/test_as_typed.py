"""Model files as people type them and as their editors save them."""

import re

import pytest

import qsim as q
from qsim.formats import parse_model
from qsim.formats.yaml import parse_value
from tests.model.samples import mistakes

CLEAN = q.Model(
    q.Source("entrée", arrival=q.Exp(mean=2.5), on_full="block", to="desk"),
    q.Server("desk", units=12, service=1.5, shifts={"windows": [[510, 1020]]}, to="desk"),
    time_unit="min",
)
TEXTS = {
    "yaml": """\
time_unit: min
nodes:
  - {type: source, name: entrée, arrival: {exp: 2.5}, on_full: block, to: desk}
  - type: server
    name: desk
    units: 12
    service: 90 s
    shifts: {windows: [[8:30, 17:00]]}
    to: desk
""",
    "json": """\
{"time_unit": "min", "nodes": [
  {"type": "source", "name": "entrée", "arrival": {"exp": 2.5}, "on_full": "block", "to": "desk"},
  {"type": "server", "name": "desk", "units": 12, "service": "90 s",
   "shifts": {"windows": [["8:30", "17:00"]]}, "to": "desk"}]}
""",
    "toml": """\
time_unit = "min"
[[nodes]]
type = "source"
name = "entrée"
arrival = {exp = 2.5}
on_full = "block"
to = "desk"
[[nodes]]
type = "server"
name = "desk"
units = 12
service = "90 s"
shifts.windows = [[08:30:00, "17:00"]]
to = "desk"
""",
}
KEYWORDS = r"time_unit|min|nodes|type|source|server|exp|on_full|block|units|windows"
HABITS = {
    "as it is": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines": lambda text: text.replace("\n", "\n  \n\t\n"),
    "blanks at line ends": lambda text: text.replace("\n", " \t\n"),
    "tabs between words": lambda text: re.sub(r"([:=,]) ", "\\1\t", text),
    "capitals": lambda text: re.sub(KEYWORDS, lambda word: word[0].upper(), text),
    "camel case": lambda text: text.replace("on_full", "onFull").replace("time_unit", "timeUnit"),
    "quoted numbers": lambda text: re.sub(r"12|2\.5", r'" \g<0>"', text),
    "other numerals": lambda text: text.replace("12", "12.0").replace("2.5", "25E-1"),
    "other units": lambda text: text.replace("90 s", "0.025H").replace("17:00", "17 hours"),
    "unit in full": lambda text: text.replace("min", "Minutes"),
    "unit with a stop": lambda text: text.replace("min", "min."),
}
each_format = pytest.mark.parametrize("suffix", TEXTS)


@each_format
@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_typing_or_saving_changes_nothing(suffix, habit, tmp_path):
    file = tmp_path / f"my modèle (2).{suffix}"
    file.write_bytes(HABITS[habit](TEXTS[suffix]).encode())
    assert q.load(file) == CLEAN


@each_format
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_the_encodings_of_windows_change_nothing(suffix, encoding, tmp_path):
    file = tmp_path / f"model.{suffix}"
    file.write_text(TEXTS[suffix], encoding=encoding, newline="\r\n")
    assert q.load(file) == CLEAN


def test_a_file_that_is_not_text_is_refused_with_the_remedy(tmp_path):
    file = tmp_path / "model.yaml"
    file.write_bytes(b"PK\x03\x04" + bytes(60))
    assert "save it as UTF-8" in mistakes(q.load, file)[0]


@pytest.mark.parametrize(
    ("suffix", "old", "new", "line", "cause"),
    [
        ("yaml", "    units", "\tunits", 6, "use spaces, not tabs"),
        ("yaml", "units: 12", "units: 12\n    units: 3", 7, "'units' is given twice"),
        ("yaml", "90 s", "1,5", 7, "decimals with a point"),
        ("yaml", "time_unit: ", "time_unit:\u00a0", 2, "line 1 holds a no-break space"),
        ("yaml", "90 s", "!!python/name:os.getcwd ''", 7, "plain data"),
        ("yaml", "    to: desk\n", "    to: desk\n---\nnodes: []", 11, "second document"),
        ("json", '"units": 12', '"units": 12, "units": 3', 3, "'units' is given twice"),
        ("json", '"min"', "\u201cmin\u201d", 1, "left double quotation mark"),
        ("json", '"desk"}]', '"desk"},]', 4, "not valid JSON"),
        ("toml", "units = 12", "units = 12\nunits = 3", 12, "given twice"),
        ("toml", '"90 s"', "90 s", 12, "service = 90 s"),
    ],
)
def test_what_cannot_be_read_names_its_line_and_its_cause(suffix, old, new, line, cause):
    [mistake] = mistakes(parse_model, TEXTS[suffix].replace(old, new), f"m.{suffix}")
    assert re.match(rf"m\.{suffix}, line {line}\b", mistake)
    assert cause in mistake


def test_yaml_leaves_words_times_and_codes_as_typed():
    typed = "[no, on, 8:30, 007, 2026-01-01, 1e3, '1', true, ~]"
    assert parse_value(typed) == ["no", "on", "8:30", "007", "2026-01-01", 1000, "1", True, None]


def test_yaml_merges_anchored_fields_under_a_mappings_own():
    typed = "- &desk {units: 2, queue: 1}\t# shared\n- {queue: 5, <<: *desk}"
    assert parse_value(typed)[1] == {"units": 2, "queue": 5}
