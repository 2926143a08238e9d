# A calendar for very many timers, which takes one place in the tournament heap.
#
# Timers wait unsorted. When the earliest is due, those up to about the upper quartile of the times
# are dealt into buckets of equal width, and each bucket is sorted when its turn comes. A timer
# that falls in the present bucket is refused, and takes a place of its own in the heap. All keep
# their sequence numbers, so events come in the same order as from the heap alone.

from qsim_core.compiler cimport prefetch

cdef enum:
    PAGE_TIMERS = 85
    BUCKET_TIMERS = 256  # on average, as they are dealt
    MOST_BUCKETS = 2048
    SAMPLED_TIMERS = 64

cdef struct Page:
    Page* next
    Departure timers[PAGE_TIMERS]

# All of its pages but the last are full.
cdef struct Bucket:
    Departure* cursor
    Page* last
    Page* first
    int64_t count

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
    double earliest     # none of those is earlier
    int32_t timer       # in the heap; -1 before the first use in a run
    Pool pages


cdef void reset_buckets(Buckets* calendar) noexcept nogil:
    if calendar.timer >= 0 and calendar.buckets != NULL:
        memset(calendar.buckets, 0, MOST_BUCKETS * sizeof(Bucket))
    pool_rewind(&calendar.pages)
    calendar.taken = calendar.due_count = calendar.count = 0
    calendar.later.count, calendar.timer = 0, -1
    calendar.earliest = INFINITY


cdef inline void add_to_bucket(
    Sim* sim, Buckets* calendar, Bucket* bucket, Departure timer
) noexcept nogil:
    if rarely(bucket.count == 0 or bucket.cursor == &bucket.last.timers[0] + <int>PAGE_TIMERS):
        add_page(sim, calendar, bucket)
    bucket.cursor[0] = timer
    prefetch(bucket.cursor + 4)
    bucket.cursor += 1
    bucket.count += 1


cdef void add_page(Sim* sim, Buckets* calendar, Bucket* bucket) noexcept nogil:
    cdef Page* page = <Page*>pool_take(sim, &calendar.pages)
    if bucket.count == 0:
        bucket.first = page
    else:
        bucket.last.next = page
    bucket.last, bucket.cursor = page, page.timers


cdef inline int64_t take_page(Bucket* bucket, Page** page) noexcept nogil:
    """Take the first page off, and return how many timers it holds."""
    cdef int64_t count = min(bucket.count, <int64_t>PAGE_TIMERS)
    page[0] = bucket.first
    bucket.count -= count
    if bucket.count:
        bucket.first = bucket.first.next
        prefetch(bucket.first)
    return count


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
    heap_set(heap_of(sim, WORK_ENDS), calendar.timer, bits_of(timer.time), timer.order)
    return job


cdef void deal_buckets(Sim* sim, Buckets* calendar) noexcept nogil:
    cdef Bucket* later = &calendar.later
    cdef Page* page
    cdef Departure timer
    cdef int64_t i
    if calendar.buckets == NULL:
        calendar.buckets = <Bucket*>allocate(sim, MOST_BUCKETS * sizeof(Bucket))
    calendar.low, calendar.high = calendar.earliest, upper_quartile(sim, later)
    calendar.count = min(later.count // BUCKET_TIMERS + 1, MOST_BUCKETS - 1)
    calendar.scale, calendar.present = calendar.count / (calendar.high - calendar.low), -1
    if not calendar.scale < INFINITY:
        calendar.count, calendar.scale = 1, 0
    while later.count:
        for i in range(take_page(later, &page)):
            timer = page.timers[i]
            add_to_bucket(sim, calendar, &calendar.buckets[bucket_for(calendar, timer.time)], timer)
        pool_return(&calendar.pages, page)


cdef double upper_quartile(Sim* sim, const Bucket* bucket) noexcept nogil:
    """Of an evenly spaced sample of the times."""
    cdef double sample[SAMPLED_TIMERS]
    cdef const Page* page = bucket.first
    cdef int64_t i, place, passed = 0
    for i in range(SAMPLED_TIMERS):
        place = i * bucket.count // SAMPLED_TIMERS
        while place >= passed + PAGE_TIMERS:
            page, passed = page.next, passed + PAGE_TIMERS
        sample[i] = page.timers[place - passed].time
    return order_of(sim, sample, SAMPLED_TIMERS)[3 * SAMPLED_TIMERS // 4].time


cdef bint open_next_bucket(Sim* sim, Buckets* calendar) noexcept nogil:
    """Sort the next bucket that has timers, if there is one."""
    calendar.present += 1
    while calendar.present < calendar.count and calendar.buckets[calendar.present].count == 0:
        calendar.present += 1
    if calendar.present == calendar.count:
        return False
    cdef Bucket* bucket = &calendar.buckets[calendar.present]
    cdef int64_t i, count = 0
    cdef Page* page
    if bucket.count > calendar.due_room:
        calendar.due = <Departure*>allocate(sim, 2 * bucket.count * sizeof(Departure))
        calendar.unsorted = <Departure*>allocate(sim, 2 * bucket.count * sizeof(Departure))
        calendar.times = <double*>allocate(sim, 2 * bucket.count * sizeof(double))
        calendar.due_room = 2 * bucket.count
    while bucket.count:
        for i in range(take_page(bucket, &page)):
            calendar.unsorted[count], calendar.times[count] = page.timers[i], page.timers[i].time
            prefetch(page.timers[i].job)
            count += 1
        pool_return(&calendar.pages, page)
    cdef const Departure* order = order_of(sim, calendar.times, count)
    for i in range(count):
        calendar.due[i] = calendar.unsorted[order[i].order]
    calendar.taken, calendar.due_count = 0, count
    return True


cdef void close_buckets(Sim* sim, Buckets* calendar) noexcept nogil:
    """Deal again before the first of the later timers, ahead of every event of that instant."""
    cdef Bucket* later = &calendar.buckets[calendar.count]
    calendar.later = later[0]
    calendar.count = later.count = 0
    if calendar.later.count:
        calendar.earliest = calendar.high
        heap_set(heap_of(sim, WORK_ENDS), calendar.timer, bits_of(calendar.high), 0)
    else:
        calendar.earliest = INFINITY
        cancel(sim, WORK_ENDS, calendar.timer)
