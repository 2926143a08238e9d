"""The HTML report, in a real browser, and the HTML for notebooks."""

import html
import json
import re
import shlex

import pytest

import qsim as q
from qsim.cli import main
from qsim.report import render
from qsim.report.reproduction import reproduction
from tests.report.samples import SCRIPT, deadlock, desk, line, no_server, nobody_comes


def scripted(kind):
    model = line([SCRIPT, "desk"], name=f"</title>{SCRIPT}", description="<img src=x.png>")
    if kind == "comparison":
        return q.compare({"now": model, SCRIPT: model.with_values({f"{SCRIPT}.units": 2})})
    if kind == "sweep":
        return q.sweep(model, {f"{SCRIPT}.units": [1, 2], "desk.queue": [5, 9]})
    return q.replicate(model)


@pytest.mark.soak
def test_the_browser_test_notices_a_script_and_a_request(visit):
    _, doings = visit(f"{SCRIPT}<img src=x.png>")
    assert "dialog" in doings
    assert any(doing.endswith("x.png") for doing in doings)


@pytest.mark.parametrize(("kind", "plots"), [("study", 6), ("comparison", 2), ("sweep", 2)])
@pytest.mark.soak
def test_a_page_asks_for_nothing_runs_nothing_and_shows_names_as_text(visit, kind, plots):
    page, doings = visit(render(scripted(kind), "html"))
    assert doings == []
    assert page.locator("script, img").count() == 0
    assert page.title().startswith(f"</title>{SCRIPT}")
    assert SCRIPT in page.locator("table").first.text_content()
    assert page.locator("figure svg").count() == plots

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 673, "height": 1000})  # A4 within the margins
    assert page.evaluate("document.documentElement.scrollWidth") == 673


@pytest.mark.soak
def test_the_html_for_a_notebook_runs_nothing_and_shows_names_as_text(visit):
    study = scripted("study")
    page, doings = visit(study.model._repr_html_() + study._repr_html_())
    assert doings == []
    assert page.get_by_role("cell", name=SCRIPT, exact=True).count() == 2


@pytest.mark.parametrize("kind", ["run", "study", "comparison", "sweep", "warmup", "solution"])
def test_a_notebook_shows_the_figures_that_the_terminal_does(results, kind):
    def figures(text):
        return sorted(set(re.findall(r"±?\d[\d,]*\.\d+|±\d+", text)))

    shown = re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", results[kind]._repr_html_())
    assert "Help desk" in shown
    assert figures(html.unescape(shown)) == figures(str(results[kind]))


def test_a_notebook_shows_a_model_as_a_table_of_its_nodes():
    cells = re.findall(r"<td.*?>(.*)</td>", desk()._repr_html_())
    assert cells[:3] == ["door", "source", "arrival: {exp: 2}, to: desk"]


@pytest.mark.parametrize("model", [deadlock, no_server, nobody_comes])
def test_a_page_leaves_out_the_plots_that_have_nothing_to_show(model):
    text = render(q.run(model()), "html")
    assert "The network" in text
    assert "How long jobs wait" not in text


def test_a_page_holds_the_version_the_command_and_the_model(sweep):
    text = html.unescape(render(sweep, "html"))
    assert f"With qsim {q.__version__}" in text
    assert "qsim sweep model.yaml --vary c=1,2,3 --require 'desk.wait.mean<=0.2'" in text
    assert "seed: 5" in text


def test_a_stepped_run_is_not_said_to_be_repeatable():
    simulation = q.Simulation(desk())
    simulation.run_until(200)
    assert "To repeat this" not in render(simulation.result(), "html")


@pytest.mark.parametrize(
    "make",
    [
        lambda: q.replicate(desk(), until=300, seed=77, replications=3, confidence=0.9),
        lambda: q.compare(desk()),
        lambda: q.compare({"base": desk(), "model-2": desk().with_values({"desk.queue": 1})}),
        lambda: q.sweep(desk(), {"desk.service": [q.Exp(mean=0.5), 1], "desk.queue": [2, None]}),
    ],
    ids=["study", "scenarios", "models", "sweep"],
)
def test_the_command_on_a_page_repeats_the_result(make, tmp_path, monkeypatch):
    result = make()
    _, files, command = reproduction(result)
    for name, text in files:
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [*shlex.split(command), "--output", "again.json"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(render(result, "json"))
