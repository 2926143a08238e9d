"""Variates: a block at a time where the parameters are constant, so that the arithmetic
vectorises, and one at a time where they vary."""

from qsim_core.generator cimport Generator


cdef extern from "variates.h":
    enum:
        DRAWS "QSIM_DRAWS"


cdef struct Distribution

ctypedef double (*Draw)(const Distribution* d, Generator* source) noexcept nogil
# Writes up to DRAWS variates to `out`, and returns how many were not rejected.
ctypedef int (*Fill)(const Distribution* d, Generator* source, double* out) noexcept nogil

# A family's sampler with its parameters.
cdef struct Distribution:
    Draw draw
    Fill fill
    double low    # a change of unit multiplies this, `scale`, `least` and `most`
    double scale
    double shape  # a parameter without a unit
    double shift  # another, such as the mean of a lognormal's logarithm
    double least  # draws outside these two are dropped
    double most
    const double* table     # NULL, or points into the bytes that were given as parameters
    Py_ssize_t table_size   # in bytes


# `name` may be "truncated " and a family, whose parameters are then followed by the two bounds.
# "piecewise" takes bytes: the caller keeps them alive, or points `table` at a copy.
cdef int read_distribution(Distribution* out, str name, parameters) except -1
cdef int rescale(Distribution* distribution, double factor) except -1
# Writes 1 to DRAWS variates to `out`, which has room for DRAWS, and returns how many.
cdef int draw_block(const Distribution* distribution, Generator* source, double* out) noexcept nogil

cdef int family_index(str name, int parameter_count) except -1
# One variate, or nan if the parameters are out of range.
cdef double draw_with(int family, const double* parameters, Generator* source) noexcept nogil
