import shutil

import pytest
from playwright.sync_api import sync_playwright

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
        "optimization": q.optimize(desk(), {"c": "1..3"}, minimize="$c + wip.average", budget=900),
        "sensitivity": q.sensitivity(desk(), {"c": (1, 2)}, metrics="desk.wait.mean"),
    }


KINDS = ("run", "study", "comparison", "sweep", "warmup", "solution", "check")


@pytest.fixture(params=[*KINDS, "optimization", "sensitivity"])
def any_result(request, results):
    return results[request.param]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "the tests of pages need Chromium"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as it,
    ):
        yield it


@pytest.fixture
def visit(browser, tmp_path):
    """Opens some HTML, and gives the page and all that it did beyond showing itself."""

    def open_page(text):
        file = tmp_path / "report.html"
        file.write_text(text, encoding="utf-8")
        page, doings = browser.new_page(), []
        page.on("request", lambda asked: asked.url == file.as_uri() or doings.append(asked.url))
        page.on("console", lambda message: doings.append(message.text))
        page.on("pageerror", lambda error: doings.append(error.message))
        page.on("dialog", lambda dialog: (doings.append("dialog"), dialog.dismiss()))
        page.goto(file.as_uri())
        return page, doings

    return open_page
