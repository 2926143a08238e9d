"""An ordered set: a treap whose entries are also linked in order.

The ends and an entry's neighbours cost nothing to find, adding costs a logarithm and removing
a constant, both on average. It serves every waiting line that is not plain first come first
served, and every ranking of claims, victims and idle vehicles.
"""

from libc.stdint cimport int64_t, uint64_t

from qsim_core.generator cimport scramble


cdef struct Entry:
    Entry* next  # first, so that a pool can chain free entries through it
    Entry* previous
    Entry* parent
    Entry* children[2]
    double key
    int64_t order     # breaks links in the key
    uint64_t balance  # arbitrary; a parent's is below its children's
    void* item

cdef struct Ordered:
    Entry* root
    Entry* first
    Entry* last


cdef inline bint precedes(const Entry* one, const Entry* other) noexcept nogil:
    return one.key < other.key or (one.key == other.key and one.order < other.order)


cdef inline void ordered_clear(Ordered* ordered) noexcept nogil:
    ordered.root = ordered.first = ordered.last = NULL


cdef inline void replace_child(Ordered* ordered, Entry* old, Entry* new) noexcept nogil:
    if old.parent == NULL:
        ordered.root = new
    else:
        old.parent.children[old.parent.children[1] == old] = new
    if new != NULL:
        new.parent = old.parent


cdef inline void rotate_up(Ordered* ordered, Entry* entry) noexcept nogil:
    cdef Entry* parent = entry.parent
    cdef int side = parent.children[1] == entry
    cdef Entry* inner = entry.children[1 - side]
    replace_child(ordered, parent, entry)
    parent.children[side] = inner
    if inner != NULL:
        inner.parent = parent
    entry.children[1 - side] = parent
    parent.parent = entry


cdef inline void ordered_add(Ordered* ordered, Entry* entry) noexcept nogil:
    """The caller has set the entry's key, order and item."""
    cdef Entry* parent = ordered.last
    cdef Entry* below = ordered.root
    cdef int side = 1
    if parent != NULL and precedes(entry, parent):
        while below != NULL:
            parent = below
            side = not precedes(entry, parent)
            below = parent.children[side]
    ordered_attach(ordered, entry, parent, side)


cdef inline void ordered_attach(
    Ordered* ordered, Entry* entry, Entry* parent, int side
) noexcept nogil:
    """Add an entry as the leaf that a search for its place has ended at."""
    entry.children[0] = entry.children[1] = entry.next = entry.previous = NULL
    entry.balance = scramble(entry.order)
    entry.parent = parent
    if parent == NULL:
        ordered.root = entry
    else:
        parent.children[side] = entry
        entry.previous = parent if side else parent.previous
        entry.next = parent.next if side else parent
    if entry.previous == NULL:
        ordered.first = entry
    else:
        entry.previous.next = entry
    if entry.next == NULL:
        ordered.last = entry
    else:
        entry.next.previous = entry
    while entry.parent != NULL and entry.balance < entry.parent.balance:
        rotate_up(ordered, entry)


cdef inline void ordered_remove(Ordered* ordered, Entry* entry) noexcept nogil:
    cdef Entry** children = entry.children
    while children[0] != NULL and children[1] != NULL:
        rotate_up(ordered, children[children[1].balance < children[0].balance])
    replace_child(ordered, entry, children[children[0] == NULL])
    if entry.previous == NULL:
        ordered.first = entry.next
    else:
        entry.previous.next = entry.next
    if entry.next == NULL:
        ordered.last = entry.previous
    else:
        entry.next.previous = entry.previous
