"""The event calendar."""

cimport cython
from libc.math cimport isnan
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free, malloc, realloc

from qsim_core.compiler cimport bits_of, from_bits

__all__ = ["Calendar"]

cdef uint64_t SIGN = 1ULL << 63


cdef int heap_open(Heap* heap) noexcept nogil:
    heap[0] = Heap(NULL, NULL, 0, 0, -1)
    return heap_grow(heap)


cdef int heap_grow(Heap* heap) noexcept nogil:
    cdef int32_t slot, old = heap.capacity
    if old >= 1 << 29:
        return -1
    cdef int32_t capacity = max(2 * old, 1)
    cdef Timer* timers = <Timer*>realloc(heap.timers, capacity * sizeof(Timer))
    if timers == NULL:
        return -1
    heap.timers = timers
    cdef Match* matches = <Match*>malloc(2 * capacity * sizeof(Match))
    if matches == NULL:
        return -1
    for slot in range(capacity):
        matches[capacity + slot].time = heap_time(heap, slot) if slot < old else UNSET + slot
        matches[capacity + slot].slot = slot
    free(heap.matches)
    heap.matches, heap.capacity = matches, capacity
    heap_rebuild(heap)
    return 0


cdef void heap_rebuild(Heap* heap) noexcept nogil:
    """Play every match again, after the leaves were changed directly."""
    cdef Match* pair
    cdef int32_t place
    for place in range(heap.capacity - 1, 0, -1):
        pair = heap.matches + 2 * place
        heap.matches[place] = pair[pair[1].time < pair[0].time]
        if pair[0].time == pair[1].time:
            heap.matches[place].slot = first_in_order(heap, pair[0].slot, pair[1].slot)


cdef void heap_clear(Heap* heap) noexcept nogil:
    cdef int32_t slot
    for slot in range(heap.used):
        heap.matches[heap.capacity + slot].time = UNSET + slot
    heap.used, heap.first_free = 0, -1
    heap_rebuild(heap)


cdef void heap_close(Heap* heap) noexcept nogil:
    free(heap.matches)
    free(heap.timers)


@cython.final
@cython.no_gc_clear
cdef class Calendar:
    """Items in order of time, then priority (the lowest first), then of being pushed."""

    cdef Heap heap
    cdef uint64_t pushed
    cdef dict entries  # ticket -> (slot, item)

    def __cinit__(self):
        self.entries = {}
        if heap_open(&self.heap) < 0:
            raise MemoryError

    def __dealloc__(self):
        heap_close(&self.heap)

    def __len__(self):
        return len(self.entries)

    def push(self, double time, item=None, int priority=0):
        """Add an item, and return the ticket that cancels it. Priorities run from -128 to 127."""
        if isnan(time) or not -128 <= priority <= 127:
            raise ValueError("the time must be a number, and the priority from -128 to 127")
        cdef int32_t slot = heap_acquire(&self.heap, 0, NULL)
        if slot < 0:
            raise MemoryError
        self.pushed += 1
        cdef uint64_t order = (<uint64_t>(priority + 128) << PRIORITY_SHIFT) | self.pushed
        cdef uint64_t bits = bits_of(time + 0.0)
        ticket = order
        self.entries[ticket] = (slot, item)
        heap_set(&self.heap, slot, ~bits if bits & SIGN else bits | SIGN, order)
        return ticket

    def peek(self):
        """The first (time, item)."""
        cdef Match first = self.heap.matches[1]
        if first.time >= UNSET:
            raise IndexError("the calendar is empty")
        time = from_bits(first.time ^ SIGN if first.time & SIGN else ~first.time)
        return time, self.entries[self.heap.timers[first.slot].order][1]

    def pop(self):
        """Remove and return the first (time, item)."""
        first = self.peek()
        self.cancel(self.heap.timers[self.heap.matches[1].slot].order)
        return first

    def cancel(self, uint64_t ticket):
        """Remove an item. Returns whether it was still there."""
        entry = self.entries.pop(ticket, None)
        if entry is None:
            return False
        heap_cancel(&self.heap, entry[0])
        heap_release(&self.heap, entry[0])
        return True
