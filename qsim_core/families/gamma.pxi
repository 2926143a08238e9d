# The gamma family, by the method of Marsaglia and Tsang (2000), and the beta, made of two gammas.

add_family("gamma", 2, set_gamma, draw_gamma, fill_gamma)
add_family("gamma(shape, rate)", 2, set_gamma_by_rate, draw_gamma)
add_family("gamma(mean, sd)", 2, set_gamma_by_moments, draw_gamma)
add_family("erlang", 2, set_erlang, draw_gamma)
add_family("beta", 4, set_beta, draw_beta)
add_family("pert", 3, set_pert, draw_beta)

cdef double HIGHEST_SHAPE = 1e15  # the spread is then below what 32-bit uniforms resolve


cdef bint set_gamma(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.scale = p[0], p[1]
    return 0 < p[0] <= HIGHEST_SHAPE and p[1] >= 0


cdef bint set_gamma_by_rate(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.scale = p[0], 1 / p[1]
    return 0 < p[0] <= HIGHEST_SHAPE and p[1] > 0


cdef bint set_gamma_by_moments(Distribution* d, const double* p) noexcept nogil:
    cdef double ratio = p[0] / p[1]
    if ratio * ratio > HIGHEST_SHAPE:
        d.low, d.scale, d.draw, d.fill = p[0], 0, draw_uniform, fill_uniform
        return p[0] > 0 and p[1] >= 0
    d.shape, d.scale = ratio * ratio, p[1] / ratio
    return p[0] > 0 and p[1] > 0 and d.shape > 0


cdef bint set_erlang(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.scale = p[0], p[1] / p[0]
    return 1 <= p[0] <= HIGHEST_SHAPE and p[0] == floor(p[0]) and p[1] >= 0


cdef double unboosted_gamma(double shape, Generator* source) noexcept nogil:
    """A gamma of this shape or, below 1, of the shape plus 1."""
    cdef double d = shape + (shape < 1) - 1.0 / 3, c = 1 / sqrt(9 * d), x, v, u
    while True:
        x, u = one_normal(source), one_uniform(source)
        v = (1 + c * x) * (1 + c * x) * (1 + c * x)
        if v > 0 and (
            u < 1 - 0.0331 * (x * x) * (x * x) or log(u) < 0.5 * x * x + d * (1 - v + log(v))
        ):
            return d * v


cdef inline double log_boost(double shape, Generator* source) noexcept nogil:
    """The logarithm of U ** (1 / shape), the factor that a shape below 1 needs."""
    return log(one_uniform(source)) / shape if shape < 1 else 0


cdef double draw_gamma(const Distribution* d, Generator* source) noexcept nogil:
    cdef double value = d.scale * unboosted_gamma(d.shape, source)
    return value * exp(log_boost(d.shape, source)) if d.shape < 1 else value


cdef int fill_gamma(const Distribution* d, Generator* source, double* out) noexcept nogil:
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


cdef bint set_beta(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.shift, d.low, d.scale = p[0], p[1], p[2], p[3] - p[2]
    return 1e-300 < p[0] <= HIGHEST_SHAPE and 1e-300 < p[1] <= HIGHEST_SHAPE and p[2] <= p[3]


cdef bint set_pert(Distribution* d, const double* p) noexcept nogil:
    set_triangular(d, p)
    d.shape, d.shift = 1 + 4 * d.shape, 5 - 4 * d.shape
    return p[0] <= p[1] <= p[2]


cdef double draw_beta(const Distribution* d, Generator* source) noexcept nogil:
    """The boosts are combined as logarithms, since each alone may underflow."""
    cdef double first = unboosted_gamma(d.shape, source)
    cdef double odds = unboosted_gamma(d.shift, source) / first, boost
    if d.shape < 1 or d.shift < 1:
        boost = log_boost(d.shape, source)
        odds *= exp(log_boost(d.shift, source) - boost)
    return d.low + d.scale / (1 + odds)
