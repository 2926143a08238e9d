# Memory that lives as long as the engine, and pools that each replication rewinds.

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc

from qsim_core.compiler cimport RED_ZONE, is_poisoned, poison, unpoison

cdef enum:
    CHUNK_ITEMS = 256

# The header of a block from `allocate`. All blocks are chained, and freed with the engine.
cdef struct Allocation:
    Allocation* next
    double alignment

cdef struct Chunk:
    Chunk* next
    char* items

# Items of one size. A free item's first word points to the next free one.
cdef struct Pool:
    void* first_free
    Chunk* chunks
    Chunk* current
    size_t item_size
    int64_t made  # since the last rewind, and so the most that were in use at once
    int64_t limit

# A position in a walk over every item that a pool has made, free ones too.
cdef struct PoolWalk:
    Pool* pool
    Chunk* chunk
    int64_t seen

# An array that grows.
cdef struct Vector:
    void* items
    int64_t size
    int64_t capacity


cdef void* try_allocate(Sim* sim, size_t size) noexcept nogil:
    """Zeroed memory, or NULL."""
    cdef Allocation* allocation = <Allocation*>calloc(1, sizeof(Allocation) + size)
    if allocation == NULL:
        return NULL
    allocation.next = sim.allocations
    sim.allocations = allocation
    return allocation + 1


cdef void* allocate(Sim* sim, size_t size) noexcept nogil:
    cdef void* memory = try_allocate(sim, size)
    need_memory(sim, memory != NULL)
    return memory


cdef inline void need_memory(Sim* sim, bint found) noexcept nogil:
    if rarely(not found):
        abort_run(sim, OUT_OF_MEMORY, NULL, 0)


cdef void free_allocations(Sim* sim) noexcept nogil:
    cdef Allocation* allocation
    while sim.allocations != NULL:
        allocation = sim.allocations
        sim.allocations = allocation.next
        free(allocation)


cdef Pool new_pool(size_t item_size) noexcept:
    return Pool(NULL, NULL, NULL, item_size, 0, INT64_MAX)


cdef inline void pool_rewind(Pool* pool) noexcept nogil:
    pool.first_free, pool.current, pool.made = NULL, NULL, 0


cdef inline void* pool_take(Sim* sim, Pool* pool) noexcept nogil:
    cdef void* item = pool.first_free
    if rarely(item == NULL):
        return pool_make(sim, pool)
    unpoison(item, pool.item_size)
    pool.first_free = (<void**>item)[0]
    return item


cdef inline void pool_return(Pool* pool, void* item) noexcept nogil:
    (<void**>item)[0] = pool.first_free
    pool.first_free = item
    poison(item, pool.item_size)


cdef void* pool_make(Sim* sim, Pool* pool) noexcept nogil:
    cdef int64_t place = pool.made % CHUNK_ITEMS
    cdef size_t stride = pool.item_size + <size_t>RED_ZONE
    cdef Chunk** link
    if pool.made == pool.limit:
        abort_run(sim, TOO_MANY_JOBS, fullest_node(sim), 0)
    if place == 0:
        link = &pool.chunks if pool.current == NULL else &pool.current.next
        if link[0] == NULL:
            link[0] = <Chunk*>allocate(sim, sizeof(Chunk) + 64 + CHUNK_ITEMS * stride)
            link[0].items = <char*>((<size_t>(link[0] + 1) + 63) & ~<size_t>63)
            poison(link[0].items, CHUNK_ITEMS * stride)
        pool.current = link[0]
    pool.made += 1
    unpoison(pool.current.items + place * stride, pool.item_size)
    return pool.current.items + place * stride


cdef inline PoolWalk walk_over(Pool* pool) noexcept nogil:
    return PoolWalk(pool, NULL, 0)


cdef void* walk_on(PoolWalk* walk) noexcept nogil:
    cdef int64_t place = walk.seen % CHUNK_ITEMS
    if walk.seen == walk.pool.made:
        return NULL
    if place == 0:
        walk.chunk = walk.pool.chunks if walk.chunk == NULL else walk.chunk.next
    walk.seen += 1
    return walk.chunk.items + place * (walk.pool.item_size + <size_t>RED_ZONE)


cdef void* next_item(PoolWalk* walk) noexcept nogil:
    """The next item, or NULL at the end. Free items come too, unless they are poisoned."""
    cdef void* item = walk_on(walk)
    while item != NULL and is_poisoned(item):
        item = walk_on(walk)
    return item


cdef inline void* vector_extend(Sim* sim, Vector* vector, size_t item_size) noexcept nogil:
    """The address of a new last item. Earlier items may have moved."""
    if rarely(vector.size == vector.capacity):
        vector_grow(sim, vector, item_size)
    vector.size += 1
    return <char*>vector.items + (vector.size - 1) * item_size


cdef void vector_grow(Sim* sim, Vector* vector, size_t item_size) noexcept nogil:
    cdef int64_t capacity = max(2 * vector.capacity, 16)
    cdef void* items = realloc(vector.items, capacity * item_size)
    need_memory(sim, items != NULL)
    vector.items, vector.capacity = items, capacity
