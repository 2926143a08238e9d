# A calendar for very many timers, which takes one place in the tournament heap.
#
# Timers wait unsorted. When the earliest is due, those up to about the upper quartile of the times
# are dealt into buckets of equal width, and each bucket is sorted when its turn comes. A timer
# that falls in the present bucket is refused, and takes a place of its own in the heap. All keep
# their sequence numbers, so events come in the same order as from the heap alone.

from qsim_core.compiler cimport prefetch

cdef enum:
    PAGE_TIMERS = 21
    BUCKET_TIMERS = 128  # on average, as they are dealt
    MOST_BUCKETS = 2048
    SAMPLED_TIMERS = 64
    FETCHED_AHEAD = 6

cdef struct Page:
    Page* next
    int64_t count
    Departure timers[PAGE_TIMERS]

cdef struct Bucket:
    Page* first
    Page* last

cdef struct Buckets:
    Departure* due      # the present bucket, sorted
    int64_t taken       # from it
    int64_t due_count
    int64_t due_room
    double* times       # room to sort them
    Departure* unsorted
    Bucket* buckets
    int64_t present
    int64_t count       # of buckets; 0 while all timers are in `later`
    double low          # the times that they cover
    double high
    double scale
    Bucket later        # while there are buckets, it is the one after them
    double earliest     # in `later`
    int32_t timer       # in the heap; -1 before the first use in a run
    Pool pages


cdef void reset_buckets(Buckets* calendar) noexcept nogil:
    if calendar.timer >= 0 and calendar.buckets != NULL:
        memset(calendar.buckets, 0, MOST_BUCKETS * sizeof(Bucket))
    pool_rewind(&calendar.pages)
    calendar.taken = calendar.due_count = calendar.count = 0
    calendar.later.first, calendar.timer = NULL, -1
    calendar.earliest = INFINITY


cdef inline void add_to_bucket(
    Sim* sim, Buckets* calendar, Bucket* bucket, Departure timer
) noexcept nogil:
    cdef Page* page = bucket.last
    if rarely(bucket.first == NULL or page.count == PAGE_TIMERS):
        page = <Page*>pool_take(sim, &calendar.pages)
        page.next, page.count = NULL, 0
        if bucket.first == NULL:
            bucket.first = page
        else:
            bucket.last.next = page
        bucket.last = page
    page.timers[page.count] = timer
    page.count += 1


cdef inline int64_t bucket_for(const Buckets* calendar, double time) noexcept nogil:
    """Its position; `count` for a time after them all. No branch here could be predicted."""
    cdef double place = min((time - calendar.low) * calendar.scale, calendar.count - 1.0)
    place = max(place, 0.0)
    cdef int64_t is_later = time > calendar.high
    return (<int64_t>place & (is_later - 1)) | (calendar.count & -is_later)


cdef bint add_to_buckets(Sim* sim, Buckets* calendar, Job* job, double time) noexcept nogil:
    """Returns whether the timer was taken. The calendar's own timer must exist."""
    cdef int64_t place
    if calendar.count == 0:
        add_to_bucket(sim, calendar, &calendar.later, Departure(time, next_sequence(sim), job))
        if time < calendar.earliest:
            calendar.earliest = time
            heap_set(heap_of(sim, WORK_ENDS), calendar.timer, bits_of(time), 0)
        return True
    place = bucket_for(calendar, time)
    if rarely(place <= calendar.present):
        return False
    add_to_bucket(sim, calendar, &calendar.buckets[place], Departure(time, next_sequence(sim), job))
    return True


cdef inline Job* take_from_buckets(Sim* sim, Buckets* calendar) noexcept nogil:
    """The job whose timer is due. NULL if the buckets have only been dealt, which is no event."""
    cdef Job* job = NULL
    cdef Departure* timer
    if rarely(calendar.count == 0):
        deal_buckets(sim, calendar)
        sim.run.events -= 1
    else:
        job = calendar.due[calendar.taken].job
        calendar.taken += 1
    if rarely(calendar.taken == calendar.due_count) and not open_next_bucket(sim, calendar):
        close_buckets(sim, calendar)
        return job
    timer = &calendar.due[calendar.taken]
    prefetch(calendar.due[min(calendar.taken + FETCHED_AHEAD, calendar.due_count - 1)].job)
    heap_set(heap_of(sim, WORK_ENDS), calendar.timer, bits_of(timer.time), timer.order)
    return job


cdef void deal_buckets(Sim* sim, Buckets* calendar) noexcept nogil:
    cdef Page* page = calendar.later.first
    cdef Page* dealt
    cdef Departure timer
    cdef int64_t i, count = 0
    if calendar.buckets == NULL:
        calendar.buckets = <Bucket*>allocate(sim, MOST_BUCKETS * sizeof(Bucket))
    calendar.low, calendar.high = calendar.earliest, upper_quartile(sim, page, &count)
    calendar.count = min(count // BUCKET_TIMERS + 1, MOST_BUCKETS - 1)
    calendar.scale = calendar.count / (calendar.high - calendar.low)
    if not calendar.scale < INFINITY:
        calendar.count, calendar.scale = 1, 0
    calendar.present, calendar.later.first = -1, NULL
    while page != NULL:
        for i in range(page.count):
            timer = page.timers[i]
            add_to_bucket(sim, calendar, &calendar.buckets[bucket_for(calendar, timer.time)], timer)
        dealt, page = page, page.next
        pool_return(&calendar.pages, dealt)


cdef double upper_quartile(Sim* sim, const Page* first, int64_t* count) noexcept nogil:
    """Of a sample of the times. It also counts the timers."""
    cdef double sample[SAMPLED_TIMERS]
    cdef const Page* page = first
    cdef int64_t size = 0, pages = 0
    while page != NULL:
        count[0] += page.count
        page = page.next
    cdef int64_t stride = count[0] // (PAGE_TIMERS * SAMPLED_TIMERS) + 1
    page = first
    while page != NULL and size < SAMPLED_TIMERS:
        if pages % stride == 0:
            sample[size] = page.timers[size % page.count].time
            size += 1
        page, pages = page.next, pages + 1
    return order_of(sim, sample, size)[3 * size // 4].time


cdef bint open_next_bucket(Sim* sim, Buckets* calendar) noexcept nogil:
    """Sort the next bucket that has timers, if there is one."""
    cdef int64_t i, count = 0
    calendar.present += 1
    while calendar.present < calendar.count and calendar.buckets[calendar.present].first == NULL:
        calendar.present += 1
    if calendar.present == calendar.count:
        return False
    cdef Bucket* bucket = &calendar.buckets[calendar.present]
    cdef Page* page = bucket.first
    while page != NULL:
        count, page = count + page.count, page.next
    if count > calendar.due_room:
        calendar.due_room = 2 * count
        calendar.due = <Departure*>allocate(sim, calendar.due_room * sizeof(Departure))
        calendar.unsorted = <Departure*>allocate(sim, calendar.due_room * sizeof(Departure))
        calendar.times = <double*>allocate(sim, calendar.due_room * sizeof(double))
    calendar.taken = calendar.due_count = 0
    while bucket.first != NULL:
        page, bucket.first = bucket.first, bucket.first.next
        for i in range(page.count):
            calendar.unsorted[calendar.due_count + i] = page.timers[i]
            calendar.times[calendar.due_count + i] = page.timers[i].time
        calendar.due_count += page.count
        pool_return(&calendar.pages, page)
    cdef const Departure* order = order_of(sim, calendar.times, count)
    for i in range(count):
        calendar.due[i] = calendar.unsorted[order[i].order]
    return True


cdef void close_buckets(Sim* sim, Buckets* calendar) noexcept nogil:
    """Wait for the earliest of the later timers, ahead of every other event of its instant."""
    cdef Bucket* later = &calendar.buckets[calendar.count]
    cdef const Page* page = later.first
    cdef int64_t i
    calendar.later, calendar.count, calendar.earliest = later[0], 0, INFINITY
    later.first = NULL
    while page != NULL:
        for i in range(page.count):
            calendar.earliest = min(calendar.earliest, page.timers[i].time)
        page = page.next
    if calendar.later.first == NULL:
        cancel(sim, WORK_ENDS, calendar.timer)
    else:
        heap_set(heap_of(sim, WORK_ENDS), calendar.timer, bits_of(calendar.earliest), 0)
