"""Random streams and the engine's samplers, for use from Python."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from qsim_core.arrays cimport data_of
from qsim_core.generator cimport LANES, Generator, fill_words, seed_generator
from qsim_core.samplers cimport (
    DRAWS,
    Distribution,
    draw_block,
    draw_with,
    family_index,
    read_distribution,
)

from hashlib import blake2b

import numpy as np

__all__ = ["Stream"]


def _key(str name not None):
    """A hash of a stream's name that is the same in every process."""
    digest = blake2b(name.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


@cython.final
cdef class Stream:
    """Eight xoshiro128** generators in turn, their states mixed from a seed and a name.

    Each sampler returns `size` draws as an array. Draws are made in blocks and a call drops
    what is left of its last one, so two short calls do not add up to one long call.
    """

    cdef Generator generator

    def __cinit__(self, uint64_t seed=1, str name not None=""):
        seed_generator(&self.generator, seed, _key(name))

    @staticmethod
    def xoshiro128(uint32_t a, uint32_t b, uint32_t c, uint32_t d):
        """One xoshiro128** from the four words of its state."""
        if not (a or b or c or d):
            raise ValueError("the state must not be all zeros")
        cdef Stream stream = Stream()
        cdef uint32_t* state = stream.generator.state
        state[0], state[<int>LANES], state[2 * LANES], state[3 * LANES] = a, b, c, d
        stream.generator.lanes = 1
        return stream

    @staticmethod
    def xorshift32(uint32_t state):
        """xorshift32 with the shifts 13, 17 and 5, as `.qnp` models use it."""
        cdef Stream stream = Stream.xoshiro128(state, 0, 0, 0)
        stream.generator.xorshift = True
        return stream

    def integers(self, Py_ssize_t size):
        """The generator's own 32-bit words."""
        words = np.empty(size, np.uint32)
        fill_words(&self.generator, <uint32_t*>data_of(words), size)
        return words

    def uniform(self, size, *, low=0.0, high=1.0):
        return self._sample(size, "uniform", (low, high))

    def exp(self, size, *, mean):
        return self._sample(size, "exp", (mean,))

    def tri(self, size, *, low, mode, high):
        return self._sample(size, "tri", (low, mode, high))

    def normal(self, size, *, mean, sd):
        """Negative draws are drawn again."""
        return self._sample(size, "normal", (mean, sd))

    def lognormal(self, size, *, mean, sd):
        """`mean` and `sd` are those of the variable, not of its logarithm."""
        return self._sample(size, "lognormal", (mean, sd))

    def erlang(self, size, *, k, mean):
        """`mean` is that of the whole sum."""
        if not (k >= 1 and k == int(k)):
            raise ValueError("k must be a whole number from 1")
        return self._sample(size, "gamma", (k, mean / k))

    def gamma(self, size, *, shape, scale):
        return self._sample(size, "gamma", (shape, scale))

    def weibull(self, size, *, shape, scale):
        return self._sample(size, "weibull", (shape, scale))

    def poisson(self, size, *, mean):
        return self._sample(size, "poisson", (mean,))

    def hyperexp(self, size, *, mean, sd):
        """Two exponential phases with balanced means."""
        if not 0 < mean <= sd < mean * 1e7:
            raise ValueError("a hyperexponential needs a positive mean, and an sd not below it")
        variation = (sd / mean) * (sd / mean)
        rare = (1 - np.sqrt((variation - 1) / (variation + 1))) / 2
        weights = np.array([1 - rare, rare])
        means = mean / (2 * weights)
        return self.empirical(size, values=means, weights=weights) * self.exp(size, mean=1)

    def empirical(self, size, *, values, weights):
        values, weights = np.array(values, float), np.array(weights, float)
        if values.ndim != 1 or values.shape != weights.shape:
            raise ValueError("values and weights must be two lists of one length")
        if not ((weights >= 0).all() and 0 < weights.sum() < np.inf):
            raise ValueError("weights must not be negative, and one must be positive")
        bounds = weights.cumsum()
        return values[np.searchsorted(bounds[:-1] / bounds[-1], self.uniform(size), "right")]

    def _sample_singly(self, Py_ssize_t size, str name not None, parameters):
        """Draws as an expression makes them, with the parameters read anew for each."""
        cdef int family = family_index(name, len(parameters))
        cdef double[4] given = [*parameters, 0, 0, 0][:4]
        cdef Py_ssize_t i
        draws = np.empty(size)
        cdef double* out = <double*>data_of(draws)
        for i in range(size):
            out[i] = draw_with(family, given, &self.generator)
        return draws

    def _sample(self, Py_ssize_t size, str name not None, parameters):
        cdef Distribution distribution
        cdef double block[DRAWS]
        cdef Py_ssize_t done = 0, count
        read_distribution(&distribution, name, parameters)
        draws = np.empty(size)
        cdef double* out = <double*>data_of(draws)
        while done < size:
            count = draw_block(&distribution, &self.generator, block)
            count = min(count, size - done)
            memcpy(out + done, block, count * sizeof(double))
            done += count
        return draws
