# The families of whole numbers. `scale` is the length of 1, which is not 1 for a time in ticks.

add_family("integer", 2, set_integer, draw_integer)
add_family("geometric", 1, set_geometric, draw_geometric)
add_family("poisson", 1, set_poisson, draw_poisson, fill_poisson)
add_family("binomial", 2, set_binomial, draw_binomial)


cdef bint set_integer(Distribution* d, const double* p) noexcept nogil:
    d.low, d.shape = p[0], p[1] - p[0] + 1
    return p[0] <= p[1] and p[0] == floor(p[0]) and p[1] == floor(p[1])


cdef double draw_integer(const Distribution* d, Generator* source) noexcept nogil:
    """Two words to a draw, so that a wide range is even too."""
    cdef double high_part = one_word(source)
    cdef double count = floor((high_part + one_uniform(source)) / 4294967296.0 * d.shape)
    return d.low + min(count, d.shape - 1) * d.scale


cdef bint set_geometric(Distribution* d, const double* p) noexcept nogil:
    d.shape = 1 / log_one_plus(-p[0]) if 0 < p[0] < 1 else 0
    return 0 < p[0] <= 1


cdef double draw_geometric(const Distribution* d, Generator* source) noexcept nogil:
    return max(ceil(log(one_uniform(source)) * d.shape), 1.0) * d.scale


cdef bint set_poisson(Distribution* d, const double* p) noexcept nogil:
    d.shape = p[0]
    return 0 <= p[0] <= 1e12


cdef double draw_poisson(const Distribution* d, Generator* source) noexcept nogil:
    cdef double count = -1, u
    if d.shape < 10:
        count = small_poisson(d.shape, exp(-d.shape), one_uniform(source))
    while count < 0:
        u = one_uniform(source)
        count = poisson_trial(d.shape, u, one_uniform(source))
    return count * d.scale


cdef int fill_poisson(const Distribution* d, Generator* source, double* out) noexcept nogil:
    cdef uint32_t words[DRAWS]
    cdef double none = exp(-d.shape), count
    cdef int i, kept = 0
    fill_words(source, words, DRAWS)
    if d.shape < 10:
        for i in range(DRAWS):
            out[i] = small_poisson(d.shape, none, unit(words[i])) * d.scale
        return DRAWS
    for i in range(0, DRAWS, 2):
        count = poisson_trial(d.shape, unit(words[i]), unit(words[i + 1]))
        out[kept] = count * d.scale
        kept += count >= 0
    return kept


cdef inline double small_poisson(double mean, double mass, double left) noexcept nogil:
    """Inversion: walk up the distribution function, from the mass at 0."""
    cdef int k = 0
    while left > mass:
        k += 1
        left -= mass
        mass *= mean / k
    return k


cdef inline double poisson_trial(double mean, double u, double v) noexcept nogil:
    """Hörmann's transformed rejection (1993), which holds from a mean of 10. -1 if rejected."""
    cdef double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059
    cdef double hat = 1.1239 + 1.1328 / (b - 3.4), margin = 0.5 - fabs(u - 0.5)
    cdef double k = floor((2 * a / margin + b) * (u - 0.5) + mean + 0.43)
    cdef double height = v * hat / (a / (margin * margin) + b)
    return k if k >= 0 and log(height) <= log_poisson_mass(k, mean) else -1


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


cdef bint set_binomial(Distribution* d, const double* p) noexcept nogil:
    d.shape, d.shift = p[0], p[1]
    return 0 <= p[0] <= 1e12 and p[0] == floor(p[0]) and 0 <= p[1] <= 1


cdef double draw_binomial(const Distribution* d, Generator* source) noexcept nogil:
    """Counts the rarer of successes and failures."""
    cdef double n = d.shape, p = min(d.shift, 1 - d.shift)
    cdef double count = small_binomial(n, p, source) if n * p < 10 else large_binomial(n, p, source)
    return (count if d.shift <= 0.5 else n - count) * d.scale


cdef double small_binomial(double n, double p, Generator* source) noexcept nogil:
    cdef double k = 0, mass = exp(n * log_one_plus(-p)), left = one_uniform(source)
    while left > mass and k < n:
        left -= mass
        mass *= (n - k) / (k + 1) * p / (1 - p)
        k += 1
    return k


cdef double large_binomial(double n, double p, Generator* source) noexcept nogil:
    """Hörmann's transformed rejection with a squeeze (1993), for p up to 1/2 and n p from 10."""
    cdef double sd = sqrt(n * p * (1 - p)), b = 1.15 + 2.53 * sd
    cdef double a = -0.0873 + 0.0248 * b + 0.01 * p, mode = floor((n + 1) * p), u, v, margin, k
    while True:
        u, v = one_uniform(source) - 0.5, one_uniform(source)
        margin = 0.5 - fabs(u)
        k = floor((2 * a / margin + b) * u + n * p + 0.5)
        if not 0 <= k <= n:
            continue
        if margin >= 0.07 and v <= 0.92 - 4.2 / b:
            return k
        v *= (2.83 + 5.1 / b) * sd / (a / (margin * margin) + b)
        if log(v) <= log_binomial_weight(k, n, p) - log_binomial_weight(mode, n, p):
            return k


cdef double log_binomial_weight(double k, double n, double p) noexcept nogil:
    """Up to a constant: a binomial is a Poisson count, given its sum with another."""
    return log_poisson_mass(k, n * p) + log_poisson_mass(n - k, n * (1 - p))
