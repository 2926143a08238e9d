"""Random 32-bit words: xoshiro128** (Blackman and Vigna) and Marsaglia's xorshift32."""

from libc.stdint cimport uint32_t, uint64_t


cdef extern from "xoshiro.h" nogil:
    enum:
        LANES "QSIM_WORD_LANES"
    uint32_t next_word "qsim_next_word"(uint32_t* state, int lane)
    void next_words "qsim_next_words"(uint32_t* state, uint32_t* out, Py_ssize_t rounds)

# A seeded stream takes its words from several generators in turn, so that they step as a vector.
cdef struct Generator:
    uint32_t state[4 * LANES]  # word w of a lane is at w * LANES + lane
    int lanes
    int turn
    bint xorshift  # uses state[0] alone


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """SplitMix64's output function: a bijection in which every bit moves half the others."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline void seed_generator(Generator* generator, uint64_t seed, uint64_t key) noexcept nogil:
    """A Feistel network, so that in a lane no two pairs of seed and key share a state."""
    cdef uint64_t golden = 0x9E3779B97F4A7C15ULL, mixed = scramble(seed + golden), left, right
    cdef int lane
    for lane in range(LANES):
        right = scramble((key + lane * golden) ^ mixed)
        left = mixed ^ scramble(right + golden)
        generator.state[lane] = <uint32_t>left
        generator.state[LANES + lane] = <uint32_t>(left >> 32)
        generator.state[2 * LANES + lane] = <uint32_t>right
        generator.state[3 * LANES + lane] = <uint32_t>(right >> 32) | ((left | right) == 0)
    generator.lanes, generator.turn, generator.xorshift = LANES, 0, False


cdef inline void fill_words(Generator* generator, uint32_t* out, Py_ssize_t count) noexcept nogil:
    cdef uint32_t* state = generator.state
    cdef Py_ssize_t i, done = 0
    if generator.lanes == LANES and generator.turn == 0:
        next_words(state, out, count // LANES)
        done = count - count % LANES
    for i in range(done, count):
        if generator.xorshift:
            state[0] ^= state[0] << 13
            state[0] ^= state[0] >> 17
            state[0] ^= state[0] << 5
            out[i] = state[0]
        else:
            out[i] = next_word(state, generator.turn)
            generator.turn = (generator.turn + 1) % generator.lanes
