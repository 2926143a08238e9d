"""The sampling methods. docs/method.md lists them with the largest value each can reach."""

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


cdef int read_distribution(Distribution* out, str name, parameters) except -1:
    cdef double a, b, c
    cdef bint valid
    numbers = [float(parameter) for parameter in parameters]
    a, b, c = (numbers + [0.0, 0.0, 0.0])[:3]
    signature = (name, len(numbers))
    if signature == ("uniform", 2):
        out[0], valid = Distribution(UNIFORM, a, b - a, 0, 0), a <= b
    elif signature == ("exp", 1):
        out[0], valid = Distribution(EXPONENTIAL, 0, a, 0, 0), a >= 0
    elif signature == ("tri", 3):
        out[0] = Distribution(TRIANGULAR, a, c - a, (b - a) / (c - a) if c > a else 0, 0)
        valid = a <= b <= c
    elif signature == ("normal", 2):
        out[0], valid = Distribution(NORMAL, a, b, 0, 0), a >= 0 and b >= 0
    elif signature == ("lognormal", 2):
        c = log_one_plus((b / a) * (b / a))
        out[0] = Distribution(LOGNORMAL, 0, a, sqrt(c), -c / 2)
        valid = a > 0 and b >= 0 and isfinite((b / a) * (b / a))
    elif signature == ("gamma", 2):
        out[0], valid = Distribution(GAMMA, 0, b, a, 0), 0 < a <= 1e15 and b >= 0
    elif signature == ("weibull", 2):
        out[0], valid = Distribution(WEIBULL, 0, b, a, 0), a > 1e-300 and b >= 0
    elif signature == ("poisson", 1):
        out[0], valid = Distribution(POISSON, 0, 1, a, 0), 0 <= a <= 1e12
    else:
        valid = False
    if not (valid and isfinite(out.low + out.scale + out.form + out.shift)):
        raise ValueError(f"cannot sample {name} with the parameters {numbers}")
    return 0


cdef double log_one_plus(double x) noexcept nogil:
    """The quotient cancels the rounding of 1 + x."""
    cdef double rounded = 1 + x
    return x if rounded == 1 else log(rounded) * (x / (rounded - 1))


cdef int draw_block(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    cdef int count = 0
    if source.xorshift and d.shape == EXPONENTIAL:
        # A model shares this generator among its nodes, so nothing may be drawn ahead.
        fill_words(source, words, 1)
        out[0] = -d.scale * log(unit(words[0]))
        return 1
    while count == 0:
        fill_words(source, words, DRAWS)
        count = DRAWS
        if d.shape == EXPONENTIAL:
            exponentials(words, out, d.scale)
        elif d.shape == UNIFORM:
            uniforms(words, out, d.low, d.scale)
        elif d.shape == TRIANGULAR:
            triangulars(words, out, d.low, d.scale, d.form)
        elif d.shape == NORMAL:
            normals(words, out, d.low, d.scale)
            count = drop_negatives(out)
        elif d.shape == LOGNORMAL:
            normals(words, out, d.shift, d.form)
            exps(out, d.scale)
        elif d.shape == WEIBULL:
            exponentials(words, out, 1)
            logs(out, 1 / d.form)
            exps(out, d.scale)
        elif d.shape == GAMMA:
            count = gammas(d, source, words, out)
        elif d.form < 10:
            small_poissons(d, words, out)
        else:
            count = large_poissons(d, words, out)
    return count


cdef int drop_negatives(double* values) noexcept nogil:
    cdef int i, kept = 0
    for i in range(DRAWS):
        values[kept] = values[i]
        kept += values[i] >= 0
    return kept


cdef int gammas(
    const Distribution* d, Generator* source, uint32_t* words, double* out
) noexcept nogil:
    """Below shape 1, a gamma of the shape plus 1 is multiplied by U ** (1 / shape)."""
    cdef double boosts[DRAWS]
    cdef bint boosted = d.form < 1
    cdef int i, count
    normals(words, out, 0, 1)
    fill_words(source, words, DRAWS)
    gamma_trials(words, out, d.form + boosted - 1.0 / 3)
    count = drop_negatives(out)
    if boosted:
        fill_words(source, words, DRAWS)
        exponentials(words, boosts, -1 / d.form)
        exps(boosts, 1)
        for i in range(count):
            out[i] *= boosts[i]
    for i in range(count):
        out[i] *= d.scale
    return count


cdef void small_poissons(const Distribution* d, const uint32_t* words, double* out) noexcept nogil:
    """Inversion: walk up the distribution function."""
    cdef double none = exp(-d.form), mass, left
    cdef int i, k
    for i in range(DRAWS):
        k, mass, left = 0, none, unit(words[i])
        while left > mass:
            k += 1
            left -= mass
            mass *= d.form / k
        out[i] = k * d.scale


cdef int large_poissons(const Distribution* d, const uint32_t* words, double* out) noexcept nogil:
    """Hörmann's transformed rejection (1993), which holds from a mean of 10."""
    cdef double mean = d.form, b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059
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
