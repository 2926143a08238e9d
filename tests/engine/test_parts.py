"""Measures by period and by label, and over those who gave up, on worked timelines."""

import math

import pytest

import qsim as q

both_engines = pytest.mark.parametrize("engine", ["auto", "events"])


def desk(measure, times=(1, 2, 70, 71, 72, 241, 242), until="empty", source=None, **server):
    """With 5 to serve each, the waits are 0, 4; 0, 4, 8; 0, 4."""
    return q.Model(
        q.Source("door", times=times, to="desk", **source or {}),
        q.Server("desk", service=5, to="out", **server),
        q.Sink("out"),
        measures={"m": {"of": "wait", "at": "desk"} | measure},
        run={"until": until},
    )


def by_period(result, figure):
    return [result[name] for name in result if ".period." in name and name.endswith(f".{figure}")]


@both_engines
def test_periods_count_from_zero_to_the_end(engine):
    result = q.run(desk({"every": 60}, until=270), engine=engine)
    assert by_period(result, "n") == [2, 3, 0, 0, 2]
    assert by_period(result, "sum") == [4, 12, 0, 0, 4]
    assert math.isnan(result["m.period.2.mean"])


@both_engines
def test_days_fold_together(engine):
    result = q.run(desk({"every": 60, "period": 240}), engine=engine)
    assert by_period(result, "n") == [4, 3, 0, 0]


@both_engines
@pytest.mark.parametrize("measure", [{}, {"over": "finished"}, {"of": "response"}])
def test_a_job_counts_in_the_period_in_which_it_came(engine, measure):
    model = desk({"every": 0.1, "period": 0.4} | measure, times=[0.2, 0.25, 0.3])
    assert by_period(q.run(model, engine=engine), "n") == [0, 0, 2, 1]


@both_engines
def test_a_cycle_counts_when_the_job_reaches_the_sink(engine):
    model = desk({"of": "cycle", "at": "out", "every": 10}, times=[1, 2], until=20)
    assert by_period(q.run(model, engine=engine), "mean") == [5, 9]


def test_an_expression_counts_as_the_job_enters():
    model = desk({"of": "now", "every": 60}, until=120)
    assert by_period(q.run(model), "mean") == [1.5, 71]


@both_engines
@pytest.mark.parametrize("by", ["kind", "size"])
def test_a_measure_by_label(engine, by):
    label = {"expr": "'early' if now < 72 else 'late'"}
    source = {"kind": label} if by == "kind" else {"attrs": {"size": label}}
    result = q.run(desk({"by": by}, source=source), engine=engine)
    assert (result["m.by.early.mean"], result["m.by.late.mean"], result["m.n"]) == (2, 4, 7)


def test_a_level_by_kind():
    source = {"kind": {"expr": "'a' if now < 2 else 'b'"}}
    result = q.run(desk({"of": "present", "by": "kind"}, [1, 2], 20, source))
    assert (result["m.by.a.average"], result["m.by.b.average"]) == (5 / 20, 9 / 20)


@both_engines
def test_the_waits_of_those_who_gave_up(engine):
    result = q.run(desk({"over": "reneged"}, renege={"after": 6}), engine=engine)
    assert (result["m.n"], result["m.mean"]) == (1, 6)


def test_a_bound_answers_to_its_unit_in_every_part():
    model = desk({"every": 60}, until=120)
    model = model.with_values({"time_unit": "min", "measures.m.within": ["240 s"]})
    result = q.run(model, metrics="m.period.1.within.240s.pooled")
    assert result["m.period.1.within.240s.pooled"] == 2 / 3


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        ({"every": 60}, "periods need an end"),
        ({"period": 60}, "needs `every`"),
        ({"every": 90, "period": 60}, "cannot be longer"),
        ({"every": 1, "period": 10**6}, "the limit is 10,000"),
        ({"of": "waiting", "every": 1, "period": 5}, "sample a series"),
        ({"by": "wieght"}, "did you mean 'weight'"),
        ({"by": "weight"}, "not one of a list"),
    ],
)
def test_a_measure_that_cannot_be_parted_is_refused(measure, words):
    with pytest.raises(q.ModelError, match=words):
        q.run(desk(measure, source={"attrs": {"weight": {"exp": 1}}}))
