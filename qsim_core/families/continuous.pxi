# The continuous families that are a function of one uniform or of one normal.
# A name with brackets is another way to give the parameters of the family before it.

add_family("uniform", 2, set_uniform, draw_uniform, fill_uniform)
add_family("exp", 1, set_exponential, draw_exponential, fill_exponential)
add_family("exp(rate)", 1, set_exponential_by_rate, draw_exponential)
add_family("hyperexp", 2, set_hyperexponential, draw_hyperexponential)
add_family("tri", 3, set_triangular, draw_triangular, fill_triangular)
add_family("gauss", 2, set_gauss, draw_gauss, fill_gauss)
add_family("normal", 2, set_normal, draw_normal, fill_normal)
add_family("lognormal", 2, set_lognormal, draw_lognormal, fill_lognormal)
add_family("lognormal(mu, sigma)", 2, set_lognormal_by_log, draw_lognormal, fill_lognormal)
add_family("weibull", 2, set_shape_and_scale, draw_weibull, fill_weibull)
add_family("pareto", 2, set_heavy_tail, draw_pareto, fill_pareto)
add_family("loglogistic", 2, set_heavy_tail, draw_loglogistic)


cdef bint set_uniform(Distribution* d, const double* p) noexcept nogil:
    d.low, d.scale = p[0], p[1] - p[0]
    return p[0] <= p[1]


cdef double draw_uniform(const Distribution* d, Generator* source) noexcept nogil:
    return d.low + d.scale * one_uniform(source)


cdef int fill_uniform(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    uniforms(block_of_words(source, words), out, d.low, d.scale)
    return DRAWS


cdef bint set_exponential(Distribution* d, const double* p) noexcept nogil:
    d.scale = p[0]
    return p[0] >= 0


cdef bint set_exponential_by_rate(Distribution* d, const double* p) noexcept nogil:
    d.scale = 1 / p[0]
    return p[0] > 0


cdef double draw_exponential(const Distribution* d, Generator* source) noexcept nogil:
    return -d.scale * log(one_uniform(source))


cdef int fill_exponential(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    if source.xorshift:  # a model shares this generator among its nodes, so draw nothing ahead
        fill_words(source, words, 1)
        out[0] = -d.scale * log(unit(words[0]))
        return 1
    exponentials(block_of_words(source, words), out, d.scale)
    return DRAWS


cdef bint set_hyperexponential(Distribution* d, const double* p) noexcept nogil:
    """`shape` is the chance of the long phase."""
    cdef double variation = (p[1] / p[0]) * (p[1] / p[0])
    d.scale, d.shape = p[0], (1 - sqrt((variation - 1) / (variation + 1))) / 2
    return 0 < p[0] <= p[1] < p[0] * 1e7


cdef double draw_hyperexponential(const Distribution* d, Generator* source) noexcept nogil:
    cdef double chance = d.shape if one_uniform(source) < d.shape else 1 - d.shape
    return draw_exponential(d, source) / (2 * chance)


cdef bint set_triangular(Distribution* d, const double* p) noexcept nogil:
    d.low, d.scale, d.shape = p[0], p[2] - p[0], (p[1] - p[0]) / (p[2] - p[0]) if p[2] > p[0] else 0
    return p[0] <= p[1] <= p[2]


cdef double draw_triangular(const Distribution* d, Generator* source) noexcept nogil:
    cdef double u = one_uniform(source)
    if u < d.shape:
        return d.low + d.scale * sqrt(u * d.shape)
    return d.low + d.scale * (1 - sqrt((1 - u) * (1 - d.shape)))


cdef int fill_triangular(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    triangulars(block_of_words(source, words), out, d.low, d.scale, d.shape)
    return DRAWS


cdef bint set_gauss(Distribution* d, const double* p) noexcept nogil:
    d.low, d.scale = p[0], p[1]
    return p[1] >= 0


cdef double draw_gauss(const Distribution* d, Generator* source) noexcept nogil:
    return d.low + d.scale * one_normal(source)


cdef int fill_gauss(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    normals(block_of_words(source, words), out, d.low, d.scale)
    return DRAWS


cdef bint set_normal(Distribution* d, const double* p) noexcept nogil:
    """Cut at zero. At least half of the draws are kept, as the mean is not negative."""
    return set_gauss(d, p) and p[0] >= 0


cdef double draw_normal(const Distribution* d, Generator* source) noexcept nogil:
    cdef double value = -1
    while value < 0:
        value = draw_gauss(d, source)
    return value


cdef int fill_normal(const Distribution* d, Generator* source, double* out) noexcept nogil:
    fill_gauss(d, source, out)
    return drop_negatives(out)


cdef bint set_lognormal(Distribution* d, const double* p) noexcept nogil:
    cdef double variation = (p[1] / p[0]) * (p[1] / p[0]), variance = log_one_plus(variation)
    d.scale, d.shape, d.shift = p[0], sqrt(variance), -variance / 2
    return p[0] > 0 and p[1] >= 0 and isfinite(variation)


cdef bint set_lognormal_by_log(Distribution* d, const double* p) noexcept nogil:
    d.shift, d.shape = p[0], p[1]
    return fabs(p[0]) <= 230 and 0 <= p[1] <= 25


cdef double draw_lognormal(const Distribution* d, Generator* source) noexcept nogil:
    return d.scale * exp(d.shift + d.shape * one_normal(source))


cdef int fill_lognormal(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    normals(block_of_words(source, words), out, d.shift, d.shape)
    exps(out, d.scale)
    return DRAWS


cdef bint set_shape_and_scale(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.scale = p[0], p[1]
    return p[0] > 1e-300 and p[1] >= 0


cdef double draw_weibull(const Distribution* d, Generator* source) noexcept nogil:
    return d.scale * exp(log(-log(one_uniform(source))) / d.shape)


cdef int fill_weibull(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    exponentials(block_of_words(source, words), out, 1)
    logs(out, 1 / d.shape)
    exps(out, d.scale)
    return DRAWS


cdef bint set_heavy_tail(Distribution* d, const double* p) noexcept nogil:
    return set_shape_and_scale(d, p) and p[0] >= 0.1  # any less, and draws overflow


cdef double draw_pareto(const Distribution* d, Generator* source) noexcept nogil:
    return d.scale * exp(-log(one_uniform(source)) / d.shape)


cdef int fill_pareto(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    exponentials(block_of_words(source, words), out, 1 / d.shape)
    exps(out, d.scale)
    return DRAWS


cdef double draw_loglogistic(const Distribution* d, Generator* source) noexcept nogil:
    cdef double u = one_uniform(source)
    return d.scale * exp(log(u / (1 - u)) / d.shape)
