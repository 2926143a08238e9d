import itertools

import numpy as np
import pytest
from scipy import stats

from qsim_core.streams import Stream


def test_xoshiro_gives_the_outputs_of_the_reference_implementation():
    # Version 1.1 from the state 1, 2, 3, 4, as recorded by the Rust crate rand_xoshiro.
    published = [11520, 0, 5927040, 70819200, 2031721883, 1637235492, 1287239034, 3734860849]
    assert Stream.xoshiro128(1, 2, 3, 4).integers(8).tolist() == published


def test_xorshift_gives_the_known_outputs_from_marsaglias_seed():
    assert Stream.xorshift32(2463534242).integers(3).tolist() == [723471715, 2497366906, 2064144800]


def test_xorshift_follows_its_definition():
    state, expected = 42, []
    for _ in range(1000):
        state ^= (state << 13) % 2**32
        state ^= state >> 17
        state ^= (state << 5) % 2**32
        expected.append(state)
    assert Stream.xorshift32(42).integers(1000).tolist() == expected


def test_a_stream_goes_on_where_it_stopped():
    stream = Stream(5)
    pieces = [stream.integers(size) for size in (1, 0, 300, 7)]
    assert np.array_equal(np.concatenate(pieces), Stream(5).integers(308))


def test_a_uniform_is_the_middle_of_its_words_cell():
    words = Stream(3).integers(1000)
    assert np.array_equal(Stream(3).uniform(1000), (words + 0.5) / 2**32)


def test_the_word_zero_does_not_give_a_uniform_of_zero():
    assert Stream.xoshiro128(1, 2, 3, 4).uniform(2)[1] == 2.0**-33


def test_neighbouring_seeds_start_independently():
    firsts = np.array([Stream(seed, "desk").uniform(1)[0] for seed in range(10_000)])
    assert stats.kstest(firsts, "uniform").pvalue > 1e-3
    assert stats.pearsonr(firsts[:-1], firsts[1:]).pvalue > 1e-3


def test_streams_of_other_seeds_or_names_are_uncorrelated():
    streams = itertools.product([0, 1, 2**64 - 1], ["", "desk", "Desk", "désk"])
    size = 50_000
    correlations = np.corrcoef([Stream(*stream).uniform(size) for stream in streams])
    assert np.abs(np.triu(correlations, 1)).max() < 4.5 / np.sqrt(size)


@pytest.mark.parametrize(
    "start", [lambda: Stream.xoshiro128(0, 0, 0, 0), lambda: Stream.xorshift32(0)]
)
def test_a_state_of_zeros_is_refused(start):
    with pytest.raises(ValueError, match="zero"):
        start()
