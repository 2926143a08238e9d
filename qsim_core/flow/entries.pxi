# Entries of the ordered sets that rank queues, requests, victims and idle vehicles.

from qsim_core.ordered cimport (
    Entry, Ordered, ordered_add, ordered_attach, ordered_clear, ordered_remove, precedes,
)


cdef void enlist(
    Ordered* ordered, Entry* entry, double key, int64_t order, void* item
) noexcept nogil:
    entry.key, entry.order, entry.item = key, order, item
    ordered_add(ordered, entry)


cdef void delist(Ordered* ordered, Entry* entry) noexcept nogil:
    ordered_remove(ordered, entry)


cdef inline Entry* add_entry(
    Sim* sim, Ordered* ordered, double key, int64_t order, void* item
) noexcept nogil:
    cdef Entry* entry = <Entry*>pool_take(sim, &sim.entries)
    enlist(ordered, entry, key, order, item)
    return entry


cdef inline void remove_entry(Sim* sim, Ordered* ordered, Entry* entry) noexcept nogil:
    delist(ordered, entry)
    pool_return(&sim.entries, entry)
