"""The table of samplers. docs/method.md lists the methods, and the largest value of each.

A family has up to three functions. `set_` stores its parameters and says whether they are in
range, `draw_` gives one variate, and `fill_` gives a block faster than `draw_` would.
"""

from libc.math cimport INFINITY, NAN, ceil, fabs, floor, isfinite, sqrt
from libc.stdint cimport uint32_t

from qsim_core.generator cimport LANES, fill_words, next_word, seed_generator


cdef extern from "variates.h" nogil:
    double log "qsim_log"(double x)
    double exp "qsim_exp"(double x)
    void circle "qsim_circle"(double turn, double* x, double* y)
    double unit "qsim_unit"(uint32_t word)
    void uniforms "qsim_uniforms"(const uint32_t* words, double* out, double low, double width)
    void exponentials "qsim_exponentials"(const uint32_t* words, double* out, double mean)
    void normals "qsim_normals"(const uint32_t* words, double* out, double mean, double sd)
    void triangulars "qsim_triangulars"(
        const uint32_t* words, double* out, double low, double width, double peak
    )
    void logs "qsim_logs"(double* values, double factor)
    void exps "qsim_exps"(double* values, double factor)
    void gamma_trials "qsim_gamma_trials"(const uint32_t* words, double* normals, double d)


ctypedef bint (*Setter)(Distribution* d, const double* parameters) noexcept nogil

cdef struct Family:
    Setter set
    Draw draw
    Fill fill

cdef Family families[64]
cdef dict family_indices = {}


cdef add_family(str name, int parameter_count, Setter set, Draw draw, Fill fill=NULL):
    if fill == NULL:
        fill = &fill_one_by_one
    families[len(family_indices)] = Family(set, draw, fill)
    family_indices[name, parameter_count] = len(family_indices)


include "families/continuous.pxi"
include "families/gamma.pxi"
include "families/discrete.pxi"
include "families/piecewise.pxi"


cdef int family_index(str name, int parameter_count) except -1:
    if (name, parameter_count) not in family_indices:
        raise ValueError(f"cannot sample {name} with {parameter_count} parameters")
    return family_indices[name, parameter_count]


cdef inline void clear(Distribution* d, Draw draw, Fill fill) noexcept nogil:
    d[0] = Distribution(draw, fill, 0, 1, 0, 0, -INFINITY, INFINITY, NULL, 0)


cdef inline bint set_up(Distribution* d, int family, const double* parameters) noexcept nogil:
    clear(d, families[family].draw, families[family].fill)
    return families[family].set(d, parameters) and isfinite(d.low + d.scale + d.shape + d.shift)


cdef double draw_with(int family, const double* parameters, Generator* source) noexcept nogil:
    cdef Distribution d
    return d.draw(&d, source) if set_up(&d, family, parameters) else NAN


cdef int read_distribution(Distribution* out, str name, parameters) except -1:
    if name == "piecewise":
        return read_piecewise(out, parameters)
    numbers, bounds = [float(parameter) for parameter in parameters], (-INFINITY, INFINITY)
    if name.startswith("truncated "):
        name, numbers, bounds = name.removeprefix("truncated "), numbers[:-2], numbers[-2:]
    cdef double[4] given = (numbers + [0.0] * 4)[:4]
    if not set_up(out, family_index(name, len(numbers)), given):
        raise ValueError(f"cannot sample {name} with the parameters {numbers}")
    out.least, out.most = bounds
    return check_bounds(out)


cdef int rescale(Distribution* d, double factor) except -1:
    d.low, d.scale = d.low * factor, d.scale * factor
    if is_truncated(d):
        d.least, d.most = d.least * factor, d.most * factor
    if not isfinite(d.low + d.scale):
        raise ValueError("a distribution is too wide")
    return check_bounds(d)


cdef inline bint is_truncated(const Distribution* d) noexcept nogil:
    return not (d.least == -INFINITY and d.most == INFINITY)


cdef int check_bounds(const Distribution* d) except -1:
    """A trial, so that `draw_block` cannot wait for a draw that never comes."""
    cdef Generator trial
    cdef double draws[DRAWS]
    if not is_truncated(d):
        return 0
    seed_generator(&trial, 0, 0)
    for _ in range(200):
        if drop_outside(draws, d.fill(d, &trial, draws), d.least, d.most):
            return 0
    raise ValueError("hardly a draw of a distribution lies between its bounds")


cdef int draw_block(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef int count = 0
    while count == 0:
        count = d.fill(d, source, out)
        if is_truncated(d):
            count = drop_outside(out, count, d.least, d.most)
    return count


cdef int fill_one_by_one(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef int i
    for i in range(DRAWS):
        out[i] = d.draw(d, source)
    return DRAWS


cdef int drop_outside(double* values, int count, double least, double most) noexcept nogil:
    cdef int i, kept = 0
    for i in range(count):
        values[kept] = values[i]
        kept += (values[i] >= least) & (values[i] <= most)
    return kept


cdef int drop_negatives(double* values) noexcept nogil:
    cdef int i, kept = 0
    for i in range(DRAWS):
        values[kept] = values[i]
        kept += values[i] >= 0
    return kept


cdef inline uint32_t* block_of_words(Generator* source, uint32_t* words) noexcept nogil:
    fill_words(source, words, DRAWS)
    return words


cdef inline uint32_t one_word(Generator* source) noexcept nogil:
    cdef uint32_t word
    if source.lanes != LANES:
        fill_words(source, &word, 1)
        return word
    word = next_word(source.state, source.turn)
    source.turn = (source.turn + 1) % LANES
    return word


cdef inline double one_uniform(Generator* source) noexcept nogil:
    return unit(one_word(source))


cdef double one_normal(Generator* source) noexcept nogil:
    cdef double radius = sqrt(-2 * log(one_uniform(source))), x, y
    circle(one_uniform(source), &x, &y)
    return radius * x


cdef double log_one_plus(double x) noexcept nogil:
    """ln(1 + x). The quotient cancels the rounding of the sum."""
    cdef double rounded = 1 + x
    return x if rounded == 1 else log(rounded) * (x / (rounded - 1))
