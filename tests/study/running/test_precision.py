import pytest

import qsim as q
from tests.study.models import assert_covers, assert_same_bits, clockwork, poisson, queue


def test_replications_are_added_until_the_target_is_met_and_little_longer():
    study = q.replicate(poisson(4), precision={"out.count": 0.02})
    needed = (1.96 * 2 / (0.02 * 4)) ** 2
    assert study["out.count"].half_width <= 0.02 * study["out.count"].mean
    assert 0.9 * needed < study.settings.replications < 1.35 * needed
    assert study.notes == ()


def test_the_study_is_the_plain_one_of_that_size_whatever_the_workers():
    one, three = (q.replicate(queue(), precision={"*.wait.mean": 0.05}, workers=n) for n in (1, 3))
    assert_same_bits(one, three)
    assert_same_bits(one, q.replicate(queue(), replications=one.settings.replications))


def test_an_easy_target_still_takes_fifty_or_the_number_given():
    easy = {"precision": {"out.count": 0.9}}
    assert q.replicate(poisson(100), **easy).settings.replications == 50
    assert q.replicate(poisson(100), replications=70, **easy).settings.replications == 70


def test_a_missed_target_warns_at_the_maximum():
    with pytest.warns(UserWarning, match=r"out\.count missed its precision of 0\.1%"):
        study = q.replicate(poisson(4), precision={"out.count": 0.001}, max_replications=120)
    assert study.settings.replications == 120


def test_no_spread_meets_a_target_only_in_a_model_without_chance():
    assert q.replicate(clockwork(), precision={"door.lost": 0.1}).settings.replications == 50
    with pytest.warns(UserWarning, match="never varied"):
        study = q.replicate(queue(), precision={"door.lost": 0.1}, max_replications=200)
    assert study.settings.replications == 200


def test_of_two_targets_for_one_metric_the_stricter_holds():
    study = q.replicate(queue(), precision={"desk.service.mean": 0.1, "desk.*e.mean": 0.5})
    assert study.settings.precision == {"desk.service.mean": 0.1, "desk.response.mean": 0.5}


def test_the_target_is_kept_beside_other_metrics():
    study = q.replicate(queue(), metrics="door.made", precision={"out.count": 0.5})
    assert set(study) == {"door.made", "out.count"}


@pytest.mark.parametrize(
    ("mean", "share"),
    [(4, 0.1), pytest.param(0.02, 0.3, marks=pytest.mark.soak)],
    ids=["common", "rare"],
)
def test_intervals_cover_the_truth_although_they_chose_when_to_stop(mean, share):
    options = {"precision": {"out.count": share}, "metrics": "out.count", "workers": 1}
    studies = (q.replicate(poisson(mean), seed=10**6 * k, **options) for k in range(500))
    assert_covers([study["out.count"] for study in studies], mean)
