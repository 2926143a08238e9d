"""Variates, drawn a block at a time so that their arithmetic vectorises."""

from qsim_core.generator cimport Generator


cdef extern from "variates.h":
    enum:
        DRAWS "QSIM_DRAWS"


cdef struct Distribution

# Writes up to DRAWS variates to `out`, and returns how many were not rejected.
ctypedef int (*Fill)(const Distribution* d, Generator* source, double* out) noexcept nogil

# A family's sampler with its parameters. A change of unit multiplies `low` and `scale`.
cdef struct Distribution:
    Fill fill
    double low
    double scale
    double shape  # a parameter without a unit
    double shift  # another, such as the mean of a lognormal's logarithm


cdef int read_distribution(Distribution* out, str name, parameters) except -1
# Writes 1 to DRAWS variates to `out`, which has room for DRAWS, and returns how many.
cdef int draw_block(const Distribution* distribution, Generator* source, double* out) noexcept nogil
