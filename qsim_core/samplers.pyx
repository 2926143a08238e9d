"""The table of samplers. docs/method.md lists the methods, and the largest value of each.

A family has two functions. `set_` stores its parameters and says whether they are in range;
`fill_` draws a block.
"""

from libc.math cimport fabs, floor, isfinite, sqrt
from libc.stdint cimport uint32_t

from qsim_core.generator cimport fill_words


cdef extern from "variates.h" nogil:
    double log "qsim_log"(double x)
    double exp "qsim_exp"(double x)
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
    Fill fill

cdef Family families[32]
cdef dict family_indices = {}


cdef add_family(str name, int parameter_count, Setter set, Fill fill):
    families[len(family_indices)] = Family(set, fill)
    family_indices[name, parameter_count] = len(family_indices)


add_family("uniform", 2, set_uniform, fill_uniform)        # low, high
add_family("exp", 1, set_exponential, fill_exponential)    # mean
add_family("tri", 3, set_triangular, fill_triangular)      # low, mode, high
add_family("normal", 2, set_normal, fill_normal)           # mean, sd; cut at zero
add_family("lognormal", 2, set_lognormal, fill_lognormal)  # mean, sd
add_family("gamma", 2, set_gamma, fill_gamma)              # shape, scale
add_family("weibull", 2, set_weibull, fill_weibull)        # shape, scale
add_family("poisson", 1, set_poisson, fill_poisson)        # mean
add_family("integer", 2, set_integer, fill_integer)        # low, high


cdef int read_distribution(Distribution* out, str name, parameters) except -1:
    numbers = [float(parameter) for parameter in parameters]
    cdef double[3] given = (numbers + [0.0, 0.0, 0.0])[:3]
    cdef int index = family_indices.get((name, len(numbers)), -1)
    if index >= 0:
        out[0] = Distribution(families[index].fill, 0, 1, 0, 0)
        if families[index].set(out, given) and isfinite(out.low + out.scale + out.shape):
            return 0
    raise ValueError(f"cannot sample {name} with the parameters {numbers}")


cdef int draw_block(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef int count = 0
    while count == 0:
        count = d.fill(d, source, out)
    return count


cdef inline uint32_t* block_of_words(Generator* source, uint32_t* words) noexcept nogil:
    fill_words(source, words, DRAWS)
    return words


cdef int drop_negatives(double* values) noexcept nogil:
    cdef int i, kept = 0
    for i in range(DRAWS):
        values[kept] = values[i]
        kept += values[i] >= 0
    return kept


cdef double log_one_plus(double x) noexcept nogil:
    """ln(1 + x). The quotient cancels the rounding of the sum."""
    cdef double rounded = 1 + x
    return x if rounded == 1 else log(rounded) * (x / (rounded - 1))


cdef bint set_uniform(Distribution* d, const double* p) noexcept nogil:
    d.low, d.scale = p[0], p[1] - p[0]
    return p[0] <= p[1]


cdef int fill_uniform(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    uniforms(block_of_words(source, words), out, d.low, d.scale)
    return DRAWS


cdef bint set_exponential(Distribution* d, const double* p) noexcept nogil:
    d.scale = p[0]
    return p[0] >= 0


cdef int fill_exponential(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    if source.xorshift:  # a model shares this generator among its nodes, so draw nothing ahead
        fill_words(source, words, 1)
        out[0] = -d.scale * log(unit(words[0]))
        return 1
    exponentials(block_of_words(source, words), out, d.scale)
    return DRAWS


cdef bint set_triangular(Distribution* d, const double* p) noexcept nogil:
    d.low, d.scale, d.shape = p[0], p[2] - p[0], (p[1] - p[0]) / (p[2] - p[0]) if p[2] > p[0] else 0
    return p[0] <= p[1] <= p[2]


cdef int fill_triangular(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    triangulars(block_of_words(source, words), out, d.low, d.scale, d.shape)
    return DRAWS


cdef bint set_normal(Distribution* d, const double* p) noexcept nogil:
    d.low, d.scale = p[0], p[1]
    return p[0] >= 0 and p[1] >= 0


cdef int fill_normal(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    normals(block_of_words(source, words), out, d.low, d.scale)
    return drop_negatives(out)


cdef bint set_lognormal(Distribution* d, const double* p) noexcept nogil:
    cdef double variation = (p[1] / p[0]) * (p[1] / p[0]), variance = log_one_plus(variation)
    d.scale, d.shape, d.shift = p[0], sqrt(variance), -variance / 2
    return p[0] > 0 and p[1] >= 0 and isfinite(variation)


cdef int fill_lognormal(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    normals(block_of_words(source, words), out, d.shift, d.shape)
    exps(out, d.scale)
    return DRAWS


cdef bint set_weibull(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.scale = p[0], p[1]
    return p[0] > 1e-300 and p[1] >= 0


cdef int fill_weibull(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    exponentials(block_of_words(source, words), out, 1)
    logs(out, 1 / d.shape)
    exps(out, d.scale)
    return DRAWS


cdef bint set_gamma(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.scale = p[0], p[1]
    return 0 < p[0] <= 1e15 and p[1] >= 0


cdef int fill_gamma(const Distribution* d, Generator* source, double* out) noexcept nogil:
    """Below shape 1, a gamma of the shape plus 1 is multiplied by U ** (1 / shape)."""
    cdef uint32_t words[DRAWS]
    cdef double boosts[DRAWS]
    cdef bint boosted = d.shape < 1
    normals(block_of_words(source, words), out, 0, 1)
    gamma_trials(block_of_words(source, words), out, d.shape + boosted - 1.0 / 3)
    cdef int i, count = drop_negatives(out)
    if boosted:
        exponentials(block_of_words(source, words), boosts, -1 / d.shape)
        exps(boosts, 1)
        for i in range(count):
            out[i] *= boosts[i]
    for i in range(count):
        out[i] *= d.scale
    return count


cdef bint set_integer(Distribution* d, const double* p) noexcept nogil:
    d.low, d.shape = p[0], p[1] - p[0] + 1
    return p[0] <= p[1] and p[0] == floor(p[0]) and p[1] == floor(p[1])


cdef int fill_integer(const Distribution* d, Generator* source, double* out) noexcept nogil:
    """Two words to a draw, so that a wide range is even too."""
    cdef uint32_t words[DRAWS]
    cdef int i
    fill_words(source, words, DRAWS)
    for i in range(DRAWS // 2):
        out[i] = floor((words[2 * i] + unit(words[2 * i + 1])) / 4294967296.0 * d.shape)
        out[i] = d.low + min(out[i], d.shape - 1) * d.scale
    return DRAWS // 2


cdef bint set_poisson(Distribution* d, const double* p) noexcept nogil:
    d.shape = p[0]
    return 0 <= p[0] <= 1e12


cdef int fill_poisson(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    fill_words(source, words, DRAWS)
    return small_poissons(d, words, out) if d.shape < 10 else large_poissons(d, words, out)


cdef int small_poissons(const Distribution* d, const uint32_t* words, double* out) noexcept nogil:
    """Inversion: walk up the distribution function."""
    cdef double none = exp(-d.shape), mass, left
    cdef int i, k
    for i in range(DRAWS):
        k, mass, left = 0, none, unit(words[i])
        while left > mass:
            k += 1
            left -= mass
            mass *= d.shape / k
        out[i] = k * d.scale
    return DRAWS


cdef int large_poissons(const Distribution* d, const uint32_t* words, double* out) noexcept nogil:
    """Hörmann's transformed rejection (1993), which holds from a mean of 10."""
    cdef double mean = d.shape, b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059
    cdef double hat = 1.1239 + 1.1328 / (b - 3.4), u, margin, k, height
    cdef int i, count = 0
    for i in range(0, DRAWS, 2):
        u = unit(words[i]) - 0.5
        margin = 0.5 - fabs(u)
        k = floor((2 * a / margin + b) * u + mean + 0.43)
        height = unit(words[i + 1]) * hat / (a / (margin * margin) + b)
        if k >= 0 and log(height) <= log_poisson_mass(k, mean):
            out[count] = k * d.scale
            count += 1
    return count


cdef double log_poisson_mass(double k, double mean) noexcept nogil:
    cdef double mass = 1, square = k * k
    cdef int factor
    if k < 20:
        for factor in range(1, <int>k + 1):
            mass *= mean / factor
        return log(mass) - mean
    # Stirling's series, arranged so that no two large terms cancel.
    return (
        (k - mean) - k * log_one_plus((k - mean) / mean) - 0.5 * log(6.283185307179586 * k)
        - (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - 1.0 / 1680 / square) / square) / square) / k
    )
