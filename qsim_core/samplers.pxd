"""Variates, drawn a block at a time so that their arithmetic vectorises."""

from qsim_core.generator cimport Generator


cdef extern from "variates.h":
    enum:
        DRAWS "QSIM_DRAWS"


cdef enum Shape:
    UNIFORM
    EXPONENTIAL
    TRIANGULAR
    NORMAL
    LOGNORMAL
    GAMMA
    WEIBULL
    POISSON


cdef struct Distribution:
    Shape shape
    double low    # where the support begins
    double scale  # what a change of unit multiplies, along with `low`
    double form   # the unit-free parameter
    double shift  # the mean of a normal, or of a lognormal's logarithm, over its scale


cdef int read_distribution(Distribution* out, str name, parameters) except -1
# Writes 1 to DRAWS variates to `out`, which has room for DRAWS, and returns how many.
cdef int draw_block(const Distribution* distribution, Generator* source, double* out) noexcept nogil
