# A set of small numbers that finds the lowest one that it lacks, in a few steps at any size.

from qsim_core.compiler cimport lowest_bit

cdef enum:
    BITMAP_DEPTH = 6

# A bit for each number, and above every 64 bits one that says all are set.
cdef struct Bitmap:
    int32_t depth
    uint64_t* levels[BITMAP_DEPTH]


cdef void make_bitmap(Sim* sim, Bitmap* bitmap, int64_t size) noexcept nogil:
    bitmap.depth = 0
    while size > 1 or bitmap.depth == 0:
        size = (size + 63) // 64
        bitmap.levels[bitmap.depth] = <uint64_t*>allocate(sim, size * 8)
        bitmap.depth += 1


cdef inline int64_t lowest_clear(const Bitmap* bitmap) noexcept nogil:
    cdef int64_t index = 0
    cdef int level
    for level in range(bitmap.depth - 1, 0, -1):
        index = 64 * index + lowest_bit(~bitmap.levels[level][index])
    return 64 * index + lowest_bit(~bitmap.levels[0][index])


cdef inline void set_bit(Bitmap* bitmap, uint64_t index) noexcept nogil:
    cdef uint64_t word = bitmap.levels[0][index >> 6] | (1ULL << (index & 63))
    cdef int level
    bitmap.levels[0][index >> 6] = word
    for level in range(1, bitmap.depth):
        index >>= 6
        word = bitmap.levels[level][index >> 6] | (<uint64_t>(~word == 0) << (index & 63))
        bitmap.levels[level][index >> 6] = word


cdef inline void clear_bit(Bitmap* bitmap, uint64_t index) noexcept nogil:
    cdef int level
    bitmap.levels[0][index >> 6] &= ~(1ULL << (index & 63))
    for level in range(1, bitmap.depth):
        index >>= 6
        bitmap.levels[level][index >> 6] &= ~(1ULL << (index & 63))
