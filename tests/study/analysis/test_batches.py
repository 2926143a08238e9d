import pytest

import qsim as q
from tests.study.models import assert_covers, queue, shop


def test_batches_share_out_one_long_run():
    model = queue(until=5100, warmup=100)
    study = q.replicate(model, batches=10)
    assert (study.settings.replications, study["out.count"].n) == (1, 10)
    assert study.samples("out.count").sum() == q.run(model)["out.count"]
    assert study["desk.wait.mean"].pooled == pytest.approx(q.run(model)["desk.wait.mean"])


@pytest.mark.filterwarnings("ignore:neighbouring batches")
@pytest.mark.parametrize(
    ("places", "metric", "truth"),
    [(None, "desk.wait.mean", 1), (7, "door.lost", 3000 * 0.5**9 / (1 - 0.5**9))],
    ids=["common", "rare"],
)
@pytest.mark.soak
def test_intervals_cover_the_steady_state(places, metric, truth):
    model = queue(places=places, until=120_100, warmup=100)
    studies = (q.replicate(model, batches=20, seed=k, metrics=metric) for k in range(400))
    assert_covers([study[metric] for study in studies], truth)


@pytest.mark.filterwarnings("ignore:neighbouring batches")
@pytest.mark.parametrize(("gap", "kinds"), [(1.4, set()), (0.8, {"saturated", "unfinished"})])
def test_a_few_busy_batches_are_no_problem_but_an_overload_is(gap, kinds):
    study = q.replicate(queue(gap=gap, until=4000), batches=100)
    assert {problem.kind for problem in study.problems} == kinds


def test_short_batches_of_a_busy_queue_are_called_correlated():
    with pytest.warns(UserWarning, match="batches are correlated"):
        q.replicate(queue(gap=1.05), until=2000, batches=40)


@pytest.mark.filterwarnings("ignore:neighbouring batches")
def test_long_batches_seldom_are():
    model = queue(until=20_100, warmup=100)
    assert sum(bool(q.replicate(model, batches=20, seed=k).notes) for k in range(100)) <= 10


def test_batches_share_the_time_until_an_action_stops_the_run():
    study = q.replicate(shop(**{"review.do": "make(order); stop()"}), batches=3)
    assert study.samples("run.time").tolist() == [1, 2, 3]
    assert study.samples("out.count").tolist() == [1, 1, 1]
    assert "until 8" in str(study)
