"""The animation, in a real browser, against the log of the same run."""

import html
import re

import numpy as np
import pytest

import qsim as q
from qsim import examples
from qsim.report.animation import film
from tests.engine.showroom import SHOWROOM
from tests.report.samples import HOSTILE, SCRIPT, line, mill, press
from tests.study.models import shop

in_browser = pytest.mark.soak
COUNTS = """() => Object.fromEntries([...document.querySelectorAll("g[data-name]")].map((node) => [
    node.dataset.name, [...node.querySelectorAll(".counts")].map((it) => it.textContent).join(" · ")
]))"""


@pytest.fixture
def watch(visit):
    def open_animation(animation):
        page, doings = visit(animation._html)
        page.wait_for_selector("body[data-ready]")
        opened.append(doings)
        return page

    opened = []
    yield open_animation
    assert not any(opened)


def go_to(page, time):
    page.fill("#time", repr(float(time)))
    page.locator("#time").blur()


def now(page):
    return float(page.input_value("#time"))


def logged_counts(visits, time):
    """By the words that the page may use for them."""
    here, gone = (
        visits[(visits.entry <= time) & ~(visits.exit <= time)],
        visits[visits.exit <= time],
    )
    started, ended = (here.start <= time).sum(), (here.end <= time).sum()
    well = (gone.outcome == "completed").sum()
    return {
        "waiting": len(here) - started,
        "held": len(here),
        "working": started - ended,
        "blocked": ended,
        **dict.fromkeys(("inside", "on the belt"), started),
        **dict.fromkeys(("made", "done", "passed"), well),
        **dict.fromkeys(("left", "lost"), len(gone) - well),
    }


@in_browser
@pytest.mark.parametrize(
    ("model", "start", "end"),
    [(SHOWROOM, 0, 300), (SHOWROOM, 100, 200), (examples.load("test-and-repair"), 500, 3000)],
    ids=["every type", "a window", "porters"],
)
def test_the_numbers_at_each_node_are_those_of_the_log(watch, model, start, end):
    result = q.run(model, until=end, warmup=0)
    log, page, checked = result.log.to_frame(), watch(result.animate(start)), set()
    random = np.random.default_rng(1)
    events = random.choice(log.exit[log.exit.between(start, end)], 8)
    for time in (start, end, *random.uniform(start, end, 12), *events):
        go_to(page, time)
        for name, text in page.evaluate(COUNTS).items():
            visits = log[log.node == name]
            expected = logged_counts(visits, time)
            shown = {
                w: int(n.replace(",", ""))
                for n, w in re.findall(r"([\d,]+) (?!of|in use)([a-z ]*[a-z])", text)
            }
            assert shown == {word: expected[word] for word in shown}, (name, time)
            inside = sum(
                shown.get(w, 0)
                for w in ("waiting", "held", "working", "blocked", "inside", "on the belt")
            )
            assert inside == expected["held"], (name, time)
            checked |= {name} if any(shown.values()) else set()
    assert checked == set(log.node)


def units(page, name):
    return page.locator(f"g[data-name={name}] .unit").evaluate_all(
        "all => all.map(it => it.dataset.state)"
    )


@in_browser
def test_a_unit_shows_each_of_its_states(watch):
    model = q.Model(
        *mill(needs="crew", to="door"),
        q.Gate("door", queue=0, shifts={"period": 25, "windows": [[0, 0.1], [7, 25]]}, to="out"),
        q.Resource("crew", capacity=2),
        q.Sink("out"),
        run={"until": 24},
    )
    page = watch(q.run(model).animate())
    timeline = {
        0.5: "setting up",
        1.25: "working",
        6: "blocked",
        8: "idle",
        11: "maintenance",
        16.5: "failed",
        22: "off duty",
    }
    for time, state in timeline.items():
        go_to(page, time)
        counts = page.evaluate(COUNTS)
        assert units(page, "mill") == [state], time
        assert ("shut" in counts["door"]) == (time < 7)
        assert counts["crew"].startswith("1 of 2 in use" if time < 5 else "0 of 2") or time == 6


@in_browser
@pytest.mark.parametrize("start", [0, 3.5])
def test_variables_show_their_values(watch, start):
    page = watch(q.run(shop()).animate(start))
    for time, stock, sales, actions in ((3.5, "3", "3", 1), (4.5, "7", "4", 1), (6, "3", "6", 2)):
        go_to(page, time)
        assert page.locator("#variables dd").all_text_contents() == [stock, "day", "0", sales]
        assert page.evaluate(COUNTS)["review"].startswith(f"{actions} action")


@in_browser
def test_play_the_slider_steps_and_keys(watch):
    page = watch(q.run(press()).animate())
    stepped = []
    for _ in range(5):
        page.click("#step")
        stepped.append(now(page))
    assert stepped == [1, 2, 3, 5, 7]
    page.locator("#step").blur()
    page.keyboard.press("ArrowLeft")
    assert now(page) == 5
    page.locator("#slider").fill("750")
    assert now(page) == 9
    page.locator("#slider").blur()
    page.keyboard.press("Space")
    page.wait_for_selector("#play:text('Pause')")
    page.click("#play")
    assert 9 <= now(page) < 12
    page.select_option("#speed", index=page.locator("#speed option").count() - 1)
    page.click("#play")
    page.wait_for_selector("#clock:text('12.0')")
    page.wait_for_selector("#play:text('Play')")


@in_browser
def test_a_click_shows_a_jobs_attributes_and_history(watch):
    model = press().with_values({"in.attrs": {"size": "2 * now"}, "oven.set": {"state": "hot"}})
    page = watch(q.run(model).animate())
    go_to(page, 6)
    page.click(".job[data-job='2'][display=inline]")
    assert page.locator("#details dl div").all_text_contents() == ["kinditem", "size4"]
    rows = page.locator("#details tr.now td").all_text_contents()
    assert rows == ["press", "2.0", "3.0", "5.0", "7.0", ""]
    go_to(page, 8)
    assert "statehot" in page.locator("#details dl div").all_text_contents()


@in_browser
def test_a_long_queue_is_a_count_and_a_phone_needs_no_sideways_page(watch):
    page = watch(q.run(press().with_values({"in.times": [1] * 5001})).animate())
    page.set_viewport_size({"width": 360, "height": 700})
    go_to(page, 2)
    assert page.locator(".job[display=inline]").count() == 11
    assert "+4,990" in page.locator(".more").all_text_contents()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@in_browser
def test_hostile_names_stay_text(watch):
    closing = "</script><img src=x>"
    changes = {"door.kind": {"label": closing}, "door.attrs": {SCRIPT: {"label": closing}}}
    model = line(
        HOSTILE, name=f"</title>{SCRIPT}", time_unit=closing, variables={"v": {"label": SCRIPT}}
    )
    page = watch(q.run(model.with_values(changes)).animate())
    go_to(page, 30)
    page.fill("#job", "1")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert page.title() == f"</title>{SCRIPT}"
    assert f"{SCRIPT}{closing}" in page.locator("#details dl div").all_text_contents()
    assert SCRIPT in page.evaluate(COUNTS)


@in_browser
def test_it_plays_in_a_notebook(visit):
    page, doings = visit(q.run(press()).animate()._repr_html_())
    page.frame_locator("iframe").locator("body[data-ready] #step").click()
    assert page.frame_locator("iframe").locator("#time").input_value() == "1"
    assert doings == []


def test_a_long_run_is_cut_to_a_window_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(film, "MOST_VISITS", 6000)
    result = q.run(line(["desk"]), until=10**5)
    cut = film.record(result.log._journal(None), 500, None)
    assert 3000 < len(cut.visits) <= 6000 and cut.start == 500
    assert "cut to this window" in html.unescape(result.animate(500)._html)
    assert "cut to" not in result.animate(500, 600)._html


@pytest.mark.parametrize(("start", "end"), [(-1, 5), (5, 5), (99, None), ("soon", None)])
def test_a_bad_window_is_refused(start, end):
    with pytest.raises(q.StudyError):
        q.run(press()).animate(start, end)
