# Sorting times in about linear time. Equal times keep their order.

from libc.stdlib cimport qsort

cdef enum:
    FEW_TIMES = 12

cdef struct Departure:
    double time
    int64_t order
    Job* job


cdef int compare_departures(const void* one, const void* other) noexcept nogil:
    cdef const Departure* a = <const Departure*>one
    cdef const Departure* b = <const Departure*>other
    return -1 if a.time < b.time or (a.time == b.time and a.order < b.order) else a != b


cdef Departure* order_of(Sim* sim, const double* times, int64_t count) noexcept nogil:
    """The times, ascending, each with its position as `order`. They last until the next call."""
    while sim.departures.capacity < 2 * count + 1:  # the upper half holds the buckets' counts
        vector_grow(sim, &sim.departures, sizeof(Departure))
    cdef Departure* order = <Departure*>sim.departures.items
    spread_by_time(times, count, order, <int32_t*>(order + count))
    if not finish_by_insertion(order, count):
        qsort(order, count, sizeof(Departure), compare_departures)
    return order


cdef void spread_by_time(
    const double* times, int64_t count, Departure* order, int32_t* places
) noexcept nogil:
    """Nearly sort, by counting the times into two equal buckets for each time."""
    cdef double low = times[0], high = times[0], scale
    cdef int64_t i, bucket, buckets = 2 * count
    for i in range(count):
        low, high = min(low, times[i]), max(high, times[i])
    scale = (buckets - 1) / (high - low)
    if count <= FEW_TIMES or not 0 < scale < INFINITY:
        for i in range(count):
            order[i].time, order[i].order = times[i], i
        return
    memset(places, 0, (buckets + 1) * sizeof(int32_t))
    for i in range(count):
        places[<int64_t>((times[i] - low) * scale) + 1] += 1
    for i in range(buckets):
        places[i + 1] += places[i]
    for i in range(count):
        bucket = <int64_t>((times[i] - low) * scale)
        order[places[bucket]].time, order[places[bucket]].order = times[i], i
        places[bucket] += 1


cdef bint finish_by_insertion(Departure* order, int64_t count) noexcept nogil:
    """Gives up, and returns False, if the times are so bunched that this would take long."""
    cdef int64_t i, k, moves_left = 8 * count + 64
    cdef Departure moved
    for i in range(1, count):
        if rarely(order[i].time < order[i - 1].time):
            moved, k = order[i], i
            while k > 0 and moved.time < order[k - 1].time:
                order[k] = order[k - 1]
                k -= 1
            order[k] = moved
            moves_left -= i - k
            if moves_left < 0:
                return False
    return True
