"""A tournament heap of timers, ordered by time, then priority, then sequence number.

Each timer owns one leaf, and each inner match holds the earlier of its two children. Setting
or cancelling a timer replays the matches on its one path to the root. That path is known in
advance, so there is no branch to mispredict and its cache misses overlap; and a cancelled
timer leaves nothing behind.

Times are unsigned integers that sort like the times they stand for, such as the bits of a
double that is not negative.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t

from qsim_core.compiler cimport lowest_bit, prefetch, rarely, take_less


cdef extern from *:
    const uint64_t UNSET "0xFFF8000000000000ull"  # plus the slot, so unset timers never tie

cdef enum:
    PRIORITY_SHIFT = 56
    LARGE = 16384

cdef struct Timer:
    uint64_t order  # priority << PRIORITY_SHIFT | sequence number
    void* target
    void* owner     # of the target; beside it, so that the two load at once
    int32_t kind
    int32_t next_free

cdef struct Heap:
    uint64_t* times    # of the matches: the final is at 1, and slot s at capacity + s
    uint64_t* winners  # their slots
    Timer* timers
    int64_t capacity
    int32_t used
    int32_t first_free  # -1 if none


cdef int heap_open(Heap* heap) noexcept nogil
cdef int heap_grow(Heap* heap) noexcept nogil
cdef void heap_rebuild(Heap* heap) noexcept nogil
cdef void heap_clear(Heap* heap) noexcept nogil
cdef void heap_close(Heap* heap) noexcept nogil


cdef inline uint64_t first_in_order(const Heap* heap, uint64_t one, uint64_t other) noexcept nogil:
    cdef uint64_t order = heap.timers[one].order
    take_less(&order, &one, heap.timers[other].order, other)
    return one


cdef inline void heap_replay(Heap* heap, uint64_t slot, uint64_t time) noexcept nogil:
    heap_play(heap, &slot, &time)


cdef inline void heap_play(Heap* heap, uint64_t* winner, uint64_t* first) noexcept nogil:
    """Give a slot a time, and get the first slot and its time in their places."""
    cdef uint64_t slot = winner[0], time = first[0]
    cdef uint64_t* times = heap.times
    cdef uint64_t* winners = heap.winners
    cdef size_t place = heap.capacity + slot
    times[place] = time
    while place > 1:
        if rarely(take_less(&time, &slot, times[place ^ 1], winners[place ^ 1])):
            slot = first_in_order(heap, slot, winners[place ^ 1])
        place >>= 1
        times[place], winners[place] = time, slot
    winner[0], first[0] = slot, time


cdef inline void heap_look_ahead(const Heap* heap, uint64_t slot) noexcept nogil:
    """In a large heap, fetch what the new winners on a slot's path will need.

    One of the last 64 wins in about as many turns, which is time to fetch its timer and its path.
    One of the last 8 mostly has its timer in the cache by then, so its target can follow.
    With 100,000 timers a visit then takes a third of the time.
    """
    cdef size_t place = heap.capacity + slot, depth = lowest_bit(heap.capacity), leaf, height
    if heap.capacity < LARGE:
        return
    slot = heap.winners[place >> (depth - 6)]
    leaf = heap.capacity + slot
    prefetch(heap.timers + slot)
    for height in range(6):
        prefetch(heap.times + (leaf >> height))
        prefetch(heap.winners + (leaf >> height))
    prefetch(heap.timers[heap.winners[place >> (depth - 3)]].target)


cdef inline void heap_set(Heap* heap, int32_t slot, uint64_t time, uint64_t order) noexcept nogil:
    heap.timers[slot].order = order
    heap_replay(heap, slot, time)


cdef inline void heap_cancel(Heap* heap, int32_t slot) noexcept nogil:
    heap_replay(heap, slot, UNSET + slot)


cdef inline uint64_t heap_time(const Heap* heap, int32_t slot) noexcept nogil:
    return heap.times[heap.capacity + slot]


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
