import pytest

from tests.engine.plant import expect, job, play, server, source


@pytest.mark.parametrize(
    ("over", "count", "total", "prompt"),
    [("started", 3, 11, 2), ("finished", 2, 4, 2), ("all", 4, 18, 2)],
)
def test_waits_are_over_those_who_started_finished_or_came(over, count, total, prompt):
    # Waits of 0, 4 and 7, the last still in service; the fourth hangs up after 7.
    measures = {"m": {"of": "wait", "at": "desk", "over": over, "within": [4]}}
    door, desk = source(times=[0, 0, 1, 2]), server(4, renege={"after": 7})
    result = play(door, desk, measures=measures, until=10)
    expect(result, "m", n=count, sum=total, count_within__4=prompt, within__4=prompt / count)


def test_a_tally_is_pooled_over_nodes_and_gives_any_percentile():
    measures = {"m": {"of": "response", "at": ["left", "right"], "percentiles": [29, 99.5]}}
    result = play(
        server(2, name="left", initial=50),  # responses 2, 4 ... 100
        server(1, name="right", initial=50),  # responses 1, 2 ... 50
        measures=measures,
    )
    expect(result, "m", n=100, sum=2550 + 1275)
    assert result["m.p29"] == pytest.approx(20, rel=0.005)
    assert result["m.p99.5"] == pytest.approx(100, rel=0.005)


def test_a_measure_may_keep_to_one_kind():
    measures = {"m": {"of": "cycle", "at": "out", "kind": "b"}}
    expect(play(job("a", 0), job("b", 1), server(5), measures=measures), "m", n=1, mean=9)


def test_a_level_is_summed_over_nodes_and_its_shares_are_of_time():
    # Waiting: 3 until 10, 2 until 15, 1 until 20.
    measures = {"m": {"of": "waiting", "at": ["left", "right"], "within": [0, 2]}}
    result = play(
        server(10, name="left", initial=3), server(15, name="right", initial=2), measures=measures
    )
    expect(result, "m", average=0.45, max=3, now=0, within__0=0.8, within__2=0.9)


def test_a_wait_exactly_at_the_bound_is_within_it_as_on_paper():
    measures = {"m": {"of": "wait", "at": "desk", "within": [0.3]}}
    expect(play(server(0.1, initial=5), measures=measures), "m", count_within__0__3=4)
