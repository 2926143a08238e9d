import math

from qsim.study.backlog import Backlog


def test_every_seed_is_handed_out_once_in_shrinking_chunks():
    backlog = Backlog([("a", range(1000)), ("b", range(5, 50))], 4, shortest=0, longest=math.inf)
    chunks = list(iter(backlog.take, None))
    handed = [(name, seed) for name, seeds in chunks for seed in seeds]
    assert handed == [("a", k) for k in range(1000)] + [("b", k) for k in range(5, 50)]
    assert len(chunks[0][1]) < 1045 / 4 and len(chunks[-1][1]) == 1


def test_chunks_keep_within_their_times_once_the_pace_is_known():
    backlog = Backlog([("a", range(10_000))], 2, shortest=0.25, longest=1)
    assert len(backlog.take()[1]) == 1
    backlog.observe(replications=200, seconds=1)
    sizes = [len(seeds) for _, seeds in iter(backlog.take, None)]
    assert (max(sizes), min(sizes[:-1])) == (200, 50)
