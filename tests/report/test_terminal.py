import io
import os
import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

import qsim as q
from qsim import examples
from qsim.report import render, show
from qsim.study.checking import check_model
from tests.report.samples import HOSTILE, SCRIPT, deadlock, line


def widest(text):
    return max(map(cell_len, text.splitlines()))


def test_every_kind_of_report_fits_80_columns(any_result):
    assert widest(render(any_result)) <= 80


@pytest.mark.parametrize("name", examples.names())
def test_the_reports_on_each_example_fit_80_columns(name):
    model = examples.load(name)
    assert widest(render(q.replicate(model, replications=2)) + render(check_model(model))) <= 80


def test_long_and_wide_names_fit_80_columns(hostile):
    model, long = hostile.model, HOSTILE[-1]
    compared = q.compare({long: model, f"{long}!": model.with_values({f"{long}.units": 2})})
    swept = q.sweep(model, {f"{name}.units": [1] for name in HOSTILE})
    assert widest("".join(map(render, (hostile, compared, swept, check_model(model))))) <= 80


def test_columns_stay_in_line_after_wide_characters():
    text = render(q.run(line(["受付", "desk"])))
    rows = re.findall(r"^  (?:受付|desk) .*?%", text, re.MULTILINE)
    assert len(rows) == 2
    assert cell_len(rows[0]) == cell_len(rows[1])


def test_a_piped_report_is_plain_and_spells_out_control_codes(hostile, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    show(hostile)
    text = capsys.readouterr().out
    assert text.replace("\n", "").isprintable()
    assert all(name in text for name in (SCRIPT, "[bold]", r"a\x1b[31mb\nc"))


def test_a_terminal_gets_problems_in_colour_and_names_as_typed(hostile, monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    show(q.run(deadlock()))
    show(hostile)
    assert "\x1b[1;31mDeadlock" in screen.getvalue()
    assert "[bold]" in screen.getvalue()
    assert "\x1b[31mb" not in screen.getvalue()


def test_an_output_that_cannot_encode_a_name_gets_its_code(monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", output)
    show(q.run(line(["受"])))
    assert rb"\u53d7" in output.buffer.getvalue()


def test_a_plain_run_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "qsim", "run", "example:bank"]
    done = subprocess.run([*command, "--replications=2"], capture_output=True, check=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr.decode()))
    assert "numpy" in imported
    assert imported.isdisjoint({"matplotlib", "pandas", "pyarrow", "scipy", "jinja2"})


def test_a_table_that_is_split_has_no_row_without_figures():
    name = "the first of the desks in the hall"
    model = q.Model(
        q.Source("door", arrival=q.Exp(mean=2), to=name),
        q.Server(name, service=q.Lognormal(mean=1, sd=1), to="out"),
        q.Sink("out"),
    )
    text = render(q.replicate(model, until=1000, replications=3))
    assert text.count(f"\n  {name}") == 2
    assert "theory" in text
    assert "theory\n" not in text


def test_sampled_levels_get_a_table_by_time():
    crowd = q.Model(
        q.Burst("crowd", count=3, to="door"), q.Server("door", service=10, to="out"), q.Sink("out")
    )
    text = render(q.replicate(crowd, until=30, series="door.present", grid=10))
    rows = re.findall(r"^ +(\d+) +(\d+)$", text.partition("Over time")[2], re.MULTILINE)
    assert rows == [("0", "3"), ("10", "2"), ("20", "1"), ("30", "0")]
