"""The names of figures, and the patterns that pick them."""

import itertools
import re

import pytest

import qsim as q
from qsim.lowering import lower, matching
from tests.engine.plant import expect, model, play, server, source
from tests.engine.showroom import SHOWROOM


def words(letters, longest):
    lengths = range(1, longest + 1)
    return ["".join(word) for n in lengths for word in itertools.product(letters, repeat=n)]


def test_a_star_stands_for_any_text():
    names = words("ab", 5)
    for pattern in words("ab*", 5):
        expected = [name for name in names if re.fullmatch(pattern.replace("*", ".*"), name)]
        assert matching([pattern], names) == expected, pattern


def test_nothing_else_is_special():
    assert matching(["[a]?.*"], ["ab.x", "[a]?.x", "[a]?_x", "[A]?.x"]) == ["[a]?.x"]


def test_names_keep_their_own_order_and_come_once():
    assert matching(["c", "*", "a"], ["a", "b", "c"]) == ["a", "b", "c"]


def test_a_pattern_that_matches_nothing_suggests_the_nearest_name():
    with pytest.raises(KeyError, match=r"no metric 'desk\.wiat\.mean'.*desk\.wait\.mean"):
        lower(SHOWROOM, ["desk.queue.*", "desk.wiat.mean"])


@pytest.mark.parametrize("pattern", ["d*", "desk.k*.n", "desk.wait.n", "*t.sd", "w*", "run.time"])
def test_a_model_reports_just_the_figures_that_match(pattern):
    everything = lower(SHOWROOM).names
    assert list(lower(SHOWROOM, [pattern]).names) == matching([pattern], everything)


def test_each_figure_has_its_owner_and_unit():
    figures = {name: rest for name, *rest in lower(SHOWROOM).figures}
    assert figures["run.time"] == ["run", "time", False]
    assert figures["desk.kinds.rush.wait.p95"] == ["desk", "time", True]
    assert figures["waits.within.1"] == ["waits", "share", False]
    assert figures["out.throughput"] == ["out", "rate", False]


def test_names_may_hold_dots():
    expect(play(source("a.b", times=[1]), server(2, name="a.b")), "a.b", service__mean=2)


@pytest.mark.parametrize(
    ("nodes", "measures", "name"),
    [
        ([], {"desk.wait": {"of": "wait", "at": ["desk"]}}, "desk.wait.n"),
        (
            [server(name="desk.kinds.a"), source(name="side", times=[1], kind="a")],
            {},
            "desk.kinds.a.completed",
        ),
    ],
)
def test_two_figures_of_one_name_are_refused(nodes, measures, name):
    with pytest.raises(q.ModelError, match=f"would both report '{name}'; rename"):
        play(source(times=[1]), server(), *nodes, measures=measures)


@pytest.mark.parametrize(("of", "p90", "within"), [("waiting", 1, 0.8), ("wait", 2, 0.5)])
def test_a_percentile_or_bound_that_is_listed_twice_is_reported_once(of, p90, within):
    measure = {"of": of, "at": ["desk"], "percentiles": [90, 90.0], "within": [0, 0.0]}
    result = q.run(model(source(times=[0, 0]), server(2), until=10, measures={"m": measure}))
    expect(result, "m", p90=p90, within__0=within)
