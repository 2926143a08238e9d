"""A tournament heap of timers, ordered by time, then priority, then sequence number.

Each timer owns one leaf, and each inner match holds the earlier of its two children. Setting
or cancelling a timer replays the matches on its one path to the root. That path is known in
advance, so there is no branch to mispredict and its cache misses overlap; and a cancelled
timer leaves nothing behind.

Times are unsigned integers that sort like the times they stand for, such as the bits of a
double that is not negative.
"""

from libc.stdint cimport int32_t, uint64_t

from qsim_core.compiler cimport rarely


cdef extern from *:
    const uint64_t UNSET "0xFFF8000000000000ull"  # plus the slot, so unset timers never tie

cdef enum:
    PRIORITY_SHIFT = 56

cdef struct Match:
    uint64_t time
    uint64_t slot

cdef struct Timer:
    uint64_t order  # priority << PRIORITY_SHIFT | sequence number
    void* target
    int32_t kind
    int32_t next_free

cdef struct Heap:
    Match* matches  # the winner is at 1, and slot s at capacity + s
    Timer* timers
    int32_t capacity
    int32_t used
    int32_t first_free  # -1 if none


cdef int heap_open(Heap* heap) noexcept nogil
cdef int heap_grow(Heap* heap) noexcept nogil
cdef void heap_rebuild(Heap* heap) noexcept nogil
cdef void heap_clear(Heap* heap) noexcept nogil
cdef void heap_close(Heap* heap) noexcept nogil


cdef inline bint goes_first(const Heap* heap, Match one, Match other) noexcept nogil:
    if rarely(one.time == other.time):
        return heap.timers[one.slot].order < heap.timers[other.slot].order
    return one.time < other.time


cdef inline void heap_replay(Heap* heap, uint64_t slot, uint64_t time) noexcept nogil:
    cdef Match* matches = heap.matches
    cdef size_t place = heap.capacity + slot
    cdef Match winner, rival
    winner.time, winner.slot = time, slot
    matches[place].time = time
    while place > 1:
        rival = matches[place ^ 1]
        winner.slot ^= (winner.slot ^ rival.slot) & -<uint64_t>goes_first(heap, rival, winner)
        winner.time = min(winner.time, rival.time)
        place >>= 1
        matches[place].time = winner.time
        matches[place].slot = winner.slot


cdef inline void heap_set(Heap* heap, int32_t slot, uint64_t time, uint64_t order) noexcept nogil:
    heap.timers[slot].order = order
    heap_replay(heap, slot, time)


cdef inline void heap_cancel(Heap* heap, int32_t slot) noexcept nogil:
    heap_replay(heap, slot, UNSET + slot)


cdef inline uint64_t heap_time(const Heap* heap, int32_t slot) noexcept nogil:
    return heap.matches[heap.capacity + slot].time


cdef inline int32_t heap_acquire(Heap* heap, int32_t kind, void* target) noexcept nogil:
    """A slot for a timer, or -1 if memory has run out."""
    cdef int32_t slot = heap.first_free
    if slot >= 0:
        heap.first_free = heap.timers[slot].next_free
    elif heap.used == heap.capacity and heap_grow(heap) < 0:
        return -1
    else:
        slot = heap.used
        heap.used += 1
    heap.timers[slot].kind = kind
    heap.timers[slot].target = target
    return slot


cdef inline void heap_release(Heap* heap, int32_t slot) noexcept nogil:
    """Give a slot back. The caller cancels it, unless it is acquired and set again first."""
    heap.timers[slot].target = NULL
    heap.timers[slot].next_free = heap.first_free
    heap.first_free = slot
