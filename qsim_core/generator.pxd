"""Random 32-bit words: xoshiro128** (Blackman and Vigna) and Marsaglia's xorshift32."""

from libc.stdint cimport uint32_t, uint64_t


cdef struct Generator:
    uint32_t state[4]
    bint xorshift  # uses state[0] alone


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """SplitMix64's output function: a bijection in which every bit moves half the others."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline void seed_generator(Generator* generator, uint64_t seed, uint64_t key) noexcept nogil:
    """A Feistel network, so that no two pairs of seed and key share a state."""
    cdef uint64_t left = scramble(seed + 0x9E3779B97F4A7C15ULL)
    cdef uint64_t right = scramble(key ^ left)
    left ^= scramble(right + 0x9E3779B97F4A7C15ULL)
    generator.state[0] = <uint32_t>left
    generator.state[1] = <uint32_t>(left >> 32)
    generator.state[2] = <uint32_t>right
    generator.state[3] = <uint32_t>(right >> 32) | (left == 0 and right == 0)
    generator.xorshift = False


cdef inline uint32_t rotate(uint32_t word, int places) noexcept nogil:
    return (word << places) | (word >> (32 - places))


cdef inline void fill_words(Generator* generator, uint32_t* out, Py_ssize_t count) noexcept nogil:
    cdef uint32_t a = generator.state[0], b = generator.state[1]
    cdef uint32_t c = generator.state[2], d = generator.state[3], shifted
    cdef Py_ssize_t i
    if generator.xorshift:
        for i in range(count):
            a ^= a << 13
            a ^= a >> 17
            a ^= a << 5
            out[i] = a
    else:
        for i in range(count):
            out[i] = rotate(b * 5U, 7) * 9U
            shifted = b << 9
            c ^= a
            d ^= b
            b ^= c
            a ^= d
            c ^= shifted
            d = rotate(d, 11)
    generator.state[0], generator.state[1], generator.state[2], generator.state[3] = a, b, c, d
