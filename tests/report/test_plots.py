import io
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import pytest

import qsim as q
from qsim.report.diagram.layout import BOX, lay_out
from tests.report.samples import SCRIPT, deadlock, desk, line, no_server, press


def texts(figure):
    """The words of a plot as a browser would get them."""
    svg = ElementTree.fromstring(figure._repr_svg_())
    return ["".join(element.itertext()) for element in svg.findall(".//{*}text")]


def spans(figure):
    """The bars of a timeline: for each lane, those of service and then those of blocking."""
    return [
        [(path.vertices[:, 0].min(), path.vertices[:, 0].max()) for path in bars.get_paths()]
        for bars in figure.axes[0].collections
    ]


def test_shares_split_each_server_into_the_states_that_it_was_in():
    (axes,) = q.run(press()).plot().axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["press", "oven"]
    twelfths = [12 * bar.get_width() for bars in axes.containers for bar in bars]
    assert twelfths == pytest.approx([6, 9, 4, 0, 2, 3])


def test_the_timeline_shows_the_worked_one():
    assert spans(q.run(press()).plot("timeline")) == [
        [(1, 3), (3, 5), (7, 9)],
        [(5, 7), (9, 11)],
        [(3, 7), (7, 11), (11, 12)],
        [],
    ]


def test_a_deadlocked_unit_is_blocked_to_the_end_of_the_timeline():
    assert spans(q.run(deadlock()).plot("timeline")) == [[(0, 1)], [(1, 10)], [(0, 2)], [(2, 10)]]


def test_the_histogram_of_waits_leaves_out_and_counts_those_who_did_not_wait():
    (axes,) = q.run(press()).plot("waits").axes
    assert axes.get_title("left") == "press: 3 visits, 33% with no wait"
    assert [bar.get_height() for bar in axes.patches if bar.get_height()] == [1 / 3, 1 / 3]


def test_a_queue_is_drawn_over_time_even_if_no_series_was_asked_for():
    (axes,) = q.run(press()).plot("queues").axes
    drawn = dict(axes.lines[0].get_xydata())
    assert drawn == {time: int(2 <= time < 7) for time in drawn}


def test_the_series_of_a_study_are_drawn_as_sampled(study):
    (axes,) = study.plot("queues").axes
    assert list(axes.lines[0].get_ydata()) == list(study.series["desk.queue"].mean)
    assert axes.get_xlabel() == "time (h)"


def test_a_comparison_draws_each_difference(comparison):
    axes = comparison.plot().axes[0]
    assert axes.get_title("left") == "desk.wait.mean (min)"
    gap = comparison.differences["two"]["desk.wait.mean"]
    assert [bar.get_width() for bar in axes.patches] == [gap.mean, 0]
    (whisker,) = axes.collections[0].get_segments()
    assert whisker[:, 0] == pytest.approx([gap.low, gap.high])


def test_a_sweep_draws_its_intervals_its_bound_and_its_best_point(sweep):
    axes = sweep.plot().axes[0]
    waits = [point.metrics["desk.wait.mean"] for point in sweep.points]
    whiskers = [tuple(segment[:, 1]) for segment in axes.collections[0].get_segments()]
    assert whiskers == [(wait.low, wait.high) for wait in waits]
    *_, bound, best = axes.lines
    assert (bound.get_ydata()[0], best.get_xdata()[0]) == (0.2, 2)


def test_warmup_advice_draws_the_curve_that_it_judged(results):
    advice = results["warmup"]
    assert list(advice.plot().axes[0].lines[0].get_ydata()) == list(advice.curve.mean)


def test_the_diagram_has_each_node_with_its_load_and_each_link_with_its_flow():
    model = press().with_values({"in.times": None, "in.arrival": 8, "run.until": 80_000})
    drawn = texts(q.run(model).plot("network"))
    assert {"in", "press", "server · 25%", "oven", "server · 50%", "out"} <= set(drawn)
    assert drawn.count("0.12") == 3


def test_the_diagram_of_a_large_model_says_how_much_it_shows():
    result = q.run(line([f"m{index}" for index in range(200)]))
    assert "The network: 20 of 202 nodes" in texts(result.plot("network"))


@pytest.mark.parametrize(
    "links",
    ["ab bc cd de ef fg gh hi", "ab ac ad be ce de ea", "aa bc cb", "ab ai bc cd de ef fg gh hi"],
)
def test_no_two_boxes_overlap_and_each_link_joins_its_own(links):
    links = [tuple(pair) for pair in links.split()]
    layout = lay_out("abcdefghi", links)
    for (x, y), (other_x, other_y) in combinations(layout.boxes.values(), 2):
        assert abs(x - other_x) > BOX[0] or abs(y - other_y) > BOX[1]
    assert {link: (way[0], way[-1]) for link, way in layout.ways.items()} == {
        (start, end): (layout.boxes[start], layout.boxes[end])
        for start, end in links
        if start != end
    }


@pytest.mark.parametrize("kind", ["shares", "queues", "waits", "timeline", "network"])
def test_names_stay_text_in_a_plot(kind):
    figure = q.run(line(["$x^$", "<b>&\x1b"])).plot(kind)
    drawn = " ".join(texts(figure))
    assert "$x^$" in drawn
    assert r"<b>&\x1b" in drawn
    figure.savefig(io.BytesIO(), format="png", dpi=20)


def test_a_long_name_is_cut_in_the_middle(hostile):
    drawn = texts(hostile.plot("shares"))
    assert SCRIPT in drawn
    assert "longlonglonglonglo…glonglonglonglong" in drawn


@pytest.mark.parametrize("kind", ["shares", "waits", "timeline"])
def test_a_plot_with_nothing_to_show_says_why(kind):
    with pytest.raises(ValueError, match=r"no (server|job)"):
        q.run(no_server()).plot(kind)


def test_plotting_leaves_the_users_settings_alone(study):
    with matplotlib.rc_context({"font.size": 31}):
        study.plot()
        assert matplotlib.rcParams["font.size"] == 31


def test_the_line_in_a_histogram_is_the_percentile_of_all_jobs(study):
    (mark,) = study.plot("waits").axes[0].lines
    assert mark.get_xdata()[0] == study["desk.wait.p95"].pooled


def test_a_histogram_says_so_if_it_holds_only_some_of_the_visits():
    title = q.run(desk(), until=200_000).plot("waits").get_suptitle()
    assert title == "How long jobs wait: a sample from 1 replication"


def test_a_level_is_drawn_only_while_half_the_replications_last():
    model = desk().with_values({"door.max": 20, "run.until": "empty", "run.warmup": 0})
    study = q.replicate(model, replications=41, series="wip", grid=1)
    times = study.plot("queues").axes[0].lines[0].get_xdata()
    assert times[-1] == int(sorted(study.samples("run.time"))[20])
