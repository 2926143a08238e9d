# Memory that lives as long as the engine, and pools that each replication rewinds.

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc

cdef enum:
    CHUNK_ITEMS = 256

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
cdef struct Walk:
    Pool* pool
    Chunk* chunk
    int64_t seen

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
        fail(sim, OUT_OF_MEMORY, NULL, 0)


cdef void free_allocations(Sim* sim) noexcept nogil:
    cdef Allocation* allocation
    while sim.allocations != NULL:
        allocation = sim.allocations
        sim.allocations = allocation.next
        free(allocation)


cdef inline void pool_rewind(Pool* pool) noexcept nogil:
    pool.first_free, pool.current, pool.made = NULL, NULL, 0


cdef inline void* pool_take(Sim* sim, Pool* pool) noexcept nogil:
    cdef void* item = pool.first_free
    if rarely(item == NULL):
        return pool_make(sim, pool)
    pool.first_free = (<void**>item)[0]
    return item


cdef inline void pool_return(Pool* pool, void* item) noexcept nogil:
    (<void**>item)[0] = pool.first_free
    pool.first_free = item


cdef void* pool_make(Sim* sim, Pool* pool) noexcept nogil:
    cdef int64_t place = pool.made % CHUNK_ITEMS
    cdef Chunk** link
    if pool.made == pool.limit:
        fail(sim, TOO_MANY_JOBS, fullest_node(sim), 0)
    if place == 0:
        link = &pool.chunks if pool.current == NULL else &pool.current.next
        if link[0] == NULL:
            link[0] = <Chunk*>allocate(sim, sizeof(Chunk) + 64 + CHUNK_ITEMS * pool.item_size)
            link[0].items = <char*>((<size_t>(link[0] + 1) + 63) & ~<size_t>63)
        pool.current = link[0]
    pool.made += 1
    return pool.current.items + place * pool.item_size


cdef inline Walk walk_over(Pool* pool) noexcept nogil:
    return Walk(pool, NULL, 0)


cdef void* walk_on(Walk* walk) noexcept nogil:
    """The next item, or NULL at the end."""
    cdef int64_t place = walk.seen % CHUNK_ITEMS
    if walk.seen == walk.pool.made:
        return NULL
    if place == 0:
        walk.chunk = walk.pool.chunks if walk.chunk == NULL else walk.chunk.next
    walk.seen += 1
    return walk.chunk.items + place * walk.pool.item_size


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
