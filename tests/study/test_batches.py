import pytest

import qsim as q
from tests.study.models import assert_covers, queue


def test_batches_share_out_one_long_run():
    model = queue(until=5100, warmup=100)
    study = q.replicate(model, batches=10)
    assert (study.settings.replications, study["out.count"].n) == (1, 10)
    assert study.samples("out.count").sum() == q.run(model)["out.count"]


@pytest.mark.filterwarnings("ignore:neighbouring batches")
@pytest.mark.parametrize(
    ("places", "metric", "truth"),
    [(None, "desk.wait.mean", 1), (7, "door.lost", 1000 * 0.5**9 / (1 - 0.5**9))],
    ids=["common", "rare"],
)
def test_intervals_cover_the_steady_state(places, metric, truth):
    model = queue(places=places, until=40_100, warmup=100)
    studies = (q.replicate(model, batches=20, seed=k, metrics=metric) for k in range(300))
    assert_covers([study[metric] for study in studies], truth)


def test_short_batches_of_a_busy_queue_are_called_correlated():
    with pytest.warns(UserWarning, match="batches are correlated"):
        q.replicate(queue(gap=1.05), until=2000, batches=40)


@pytest.mark.filterwarnings("ignore:neighbouring batches")
def test_long_batches_seldom_are():
    model = queue(until=20_100, warmup=100)
    assert sum(bool(q.replicate(model, batches=20, seed=k).notes) for k in range(100)) <= 10
