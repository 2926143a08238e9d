"""The event calendar."""

cimport cython
from libc.math cimport isnan
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free, malloc, realloc

from qsim_core.compiler cimport bits_of, from_bits, take_less

__all__ = ["Calendar"]

cdef uint64_t SIGN = 1ULL << 63


cdef int heap_open(Heap* heap) noexcept nogil:
    heap[0] = Heap(NULL, NULL, NULL, 0, 0, -1)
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
    cdef uint64_t* times = <uint64_t*>malloc(4 * <size_t>capacity * sizeof(uint64_t))
    if times == NULL:
        return -1
    cdef uint64_t* winners = times + 2 * capacity
    for slot in range(capacity):
        times[capacity + slot] = heap_time(heap, slot) if slot < old else UNSET + slot
        winners[capacity + slot] = slot
    free(heap.times)
    heap.times, heap.winners, heap.capacity = times, winners, capacity
    heap_rebuild(heap)
    return 0


cdef void heap_rebuild(Heap* heap) noexcept nogil:
    """Play every match again, after the leaves were changed directly."""
    cdef uint64_t time, slot
    cdef int32_t place
    for place in range(heap.capacity - 1, 0, -1):
        time, slot = heap.times[2 * place], heap.winners[2 * place]
        if take_less(&time, &slot, heap.times[2 * place + 1], heap.winners[2 * place + 1]):
            slot = first_in_order(heap, slot, heap.winners[2 * place + 1])
        heap.times[place], heap.winners[place] = time, slot


cdef void heap_clear(Heap* heap) noexcept nogil:
    cdef int32_t slot
    for slot in range(heap.used):
        heap.times[heap.capacity + slot] = UNSET + slot
    heap.used, heap.first_free = 0, -1
    heap_rebuild(heap)


cdef void heap_close(Heap* heap) noexcept nogil:
    free(heap.times)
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
        cdef uint64_t bits = self.heap.times[1]
        if bits >= UNSET:
            raise IndexError("the calendar is empty")
        time = from_bits(bits ^ SIGN if bits & SIGN else ~bits)
        return time, self.entries[self.heap.timers[self.heap.winners[1]].order][1]

    def pop(self):
        """Remove and return the first (time, item)."""
        first = self.peek()
        self.cancel(self.heap.timers[self.heap.winners[1]].order)
        return first

    def cancel(self, uint64_t ticket):
        """Remove an item. Returns whether it was still there."""
        entry = self.entries.pop(ticket, None)
        if entry is None:
            return False
        heap_cancel(&self.heap, entry[0])
        heap_release(&self.heap, entry[0])
        return True
