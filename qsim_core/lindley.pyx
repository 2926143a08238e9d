"""Private: Lindley's recursion on the engine's samplers, the floor that benchmarks compare with."""

from libc.stdint cimport int64_t, uint64_t

from qsim_core.generator cimport Generator, seed_generator
from qsim_core.samplers cimport DRAWS, Distribution, draw_block, read_distribution


def mean_wait(double mean_gap, double mean_service, int64_t customers, uint64_t seed):
    """The mean wait of the first `customers` of an M/M/1 queue."""
    cdef Distribution gap, service
    cdef Generator generator
    cdef double gaps[DRAWS]
    cdef double services[DRAWS]
    cdef double wait = 0, total = 0
    cdef int64_t left = customers
    cdef int i
    read_distribution(&gap, "exp", (mean_gap,))
    read_distribution(&service, "exp", (mean_service,))
    seed_generator(&generator, seed, 0)
    while left > 0:
        draw_block(&gap, &generator, gaps)
        draw_block(&service, &generator, services)
        for i in range(min(left, <int64_t>DRAWS)):
            total += wait
            wait = max(wait + (services[i] - gaps[i]), 0.0)
        left -= DRAWS
    return total / customers
