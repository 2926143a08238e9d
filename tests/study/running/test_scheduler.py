import math

from qsim.study.running.scheduler import ChunkScheduler


def test_every_seed_is_handed_out_once_in_shrinking_chunks():
    scheduler = ChunkScheduler(
        [("a", range(1000)), ("b", range(5, 50))], 4, shortest=0, longest=math.inf
    )
    chunks = list(iter(scheduler.take, None))
    handed = [(name, seed) for _, name, seeds in chunks for seed in seeds]
    assert handed == [("a", k) for k in range(1000)] + [("b", k) for k in range(5, 50)]
    assert len(chunks[0][2]) < 1045 / 4 and len(chunks[-1][2]) == 1


def test_chunks_keep_within_their_times_once_the_pace_is_known():
    scheduler = ChunkScheduler([("a", range(10_000))], 2, shortest=0.25, longest=1)
    assert len(scheduler.take()[2]) == 1
    scheduler.observe(replications=200, seconds=1)
    sizes = [len(seeds) for _, _, seeds in iter(scheduler.take, None)]
    assert (max(sizes), min(sizes[:-1])) == (200, 50)
