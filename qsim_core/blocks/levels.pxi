# Levels and tallies, from the times of a round.
#
# A level rises at the ascending times `ups` and falls at the ascending times `downs`. It does not
# matter which job leaves, so the k-th fall is paired with the k-th rise.

cdef struct Times:
    const double* at
    int64_t count


cdef inline Times times_in(const Columns* rows) noexcept nogil:
    return Times(times_of(rows), uncounted(rows))


cdef inline double last_of(Times times, double otherwise) noexcept nogil:
    return max(times.at[times.count - 1], otherwise) if times.count else otherwise


cdef void advance_level(Level* level, Times ups, Times downs) noexcept nogil:
    """Bring the area and the value up to the last change."""
    cdef int64_t i, before = <int64_t>level.value
    cdef int64_t old = min(before, downs.count), paired = downs.count - old
    cdef double since = level.since, last = last_of(ups, last_of(downs, since))
    cdef double area = (before - old) * (last - since)
    for i in range(old):
        area += downs.at[i] - since
    for i in range(paired, ups.count):
        area += last - ups.at[i]
    level.area += area + sum_gaps(downs.at + old, ups.at, paired)
    level.value, level.since = before + ups.count - downs.count, last


cdef void raise_highest(Level* level, Times ups, Times downs) noexcept nogil:
    """Call this before `advance_level`. The level passes its highest at a rise exactly if the fall
    that is paired with the rise so many before it is still to come."""
    cdef int64_t before = <int64_t>level.value, i, some
    cdef int64_t lead = max(<int64_t>level.highest - before, ups.count - downs.count, 0)
    cdef int64_t done = lead, stride = 512 if level.highest else 16
    while done < ups.count:
        some = min(stride, ups.count - done)
        if not count_later(downs.at + done - lead, ups.at + done, some):
            done, stride = done + some, 2 * stride
        elif some > 16:
            stride = 16
        else:
            for i in range(done, done + some):
                lead += downs.at[i - lead] > ups.at[i]
            done += some
    level.highest = before + lead


cdef inline void add_to_series(Sim* sim, int32_t probe, Times ups, Times downs) noexcept nogil:
    """The points of this round hold the level at its start. `probe` counts from 1; 0 is none."""
    cdef int64_t point
    cdef double time
    for point in range(sim.blocks.first_point, sim.rows.sampled if probe else 0):
        time = sim.plan.grid[point]
        row_of_series(sim)[(probe - 1) * <int64_t>sim.plan.point_count + point] += (
            rows_up_to(ups.at, ups.count, time) - rows_up_to(downs.at, downs.count, time)
        )


cdef void track(Sim* sim, Level* level, int32_t probe, Times ups, Times downs) noexcept nogil:
    add_to_series(sim, probe, ups, downs)
    raise_highest(level, ups, downs)
    advance_level(level, ups, downs)


cdef Times joined(Sim* sim, Times many, Times few) noexcept nogil:
    """Both in one ascending list, which lasts until the spare columns are used again."""
    if few.count == 0:
        return many
    cdef double* out = spare_columns(sim, many.count + few.count).time
    cdef int64_t i = 0, k
    for k in range(few.count):
        while i < many.count and many.at[i] < few.at[k]:
            out[i + k] = many.at[i]
            i += 1
        out[i + k] = few.at[k]
    copy_cells(out + i + few.count, many.at + i, many.count - i)
    return Times(out, many.count + few.count)


cdef inline void observe_all(
    Sim* sim, SampleBuffer* tally, const double* values, int64_t count
) noexcept nogil:
    if count and tally.accumulator != &sim.discarded:
        need_memory(sim, tally_add_all(tally, values, count) == 0)


cdef void tell_observers(
    Sim* sim, Node* node, Moment moment, const Columns* rows, const double* values
) noexcept nogil:
    """`values` is one of the columns of `rows`."""
    cdef Observer* observer = node.observers[<int>moment]
    cdef int64_t i
    cdef double came
    while observer != NULL:
        if observer.kind < 0 and observer.parts == NULL:
            observe_all(sim, observer.tally.buffer, values + rows.head, uncounted(rows))
        else:
            for i in range(rows.head, rows.next):
                if observer.kind < 0 or job_in(rows.job[i]).kind == observer.kind:
                    came = rows.time[i] if moment == CYCLES else rows.time[i] - rows.span[i]
                    tell(sim, observer, job_in(rows.job[i]), came, values[i])
        observer = observer.next


cdef void tell_kinds(Sim* sim, Node* node, int which, const Columns* rows) noexcept nogil:
    cdef const double* jobs = rows.job
    cdef const double* spans = rows.span
    cdef Tally** tallies = node.by_kind
    cdef Tally* tally
    cdef int64_t i
    for i in range(rows.head, rows.next if tallies != NULL else 0):
        tally = tallies[2 * job_in(jobs[i]).kind + which]
        if tally != NULL:
            observe(sim, tally.buffer, spans[i])


# The changes of a level that several nodes share, gathered over a round.
cdef struct Changes:
    Inbox ups
    Inbox downs
    int32_t probe


cdef void tell_gauges(
    Sim* sim, Node* node, Moment moment, const Columns* rows, bint rises
) noexcept nogil:
    cdef Observer* observer = node.observers[<int>moment]
    cdef Changes* changes
    cdef Inbox* inbox
    cdef int64_t i
    while observer != NULL:
        changes = &sim.blocks.gauges[observer.gauge - sim.gauges]
        inbox = &changes.ups if rises else &changes.downs
        make_room(sim, &inbox.rows, uncounted(rows))
        start_run_in(inbox)
        for i in range(rows.head, rows.next):
            inbox.rows.time[inbox.rows.tail], inbox.rows.job[inbox.rows.tail] = rows.time[i], 0
            inbox.rows.tail += observer.kind < 0 or job_in(rows.job[i]).kind == observer.kind
        observer = observer.next


cdef inline Times take_times(Sim* sim, Inbox* inbox) noexcept nogil:
    """All its times in order. They last until the inbox is filled again."""
    merge_runs(sim, inbox, False)
    cdef Times times = Times(inbox.rows.time, inbox.rows.tail)
    inbox.rows.tail = 0
    return times


cdef void follow_gauge(Sim* sim, Gauge* gauge, Changes* changes) noexcept nogil:
    cdef Times ups = take_times(sim, &changes.ups), downs = take_times(sim, &changes.downs)
    cdef int64_t i = 0, k = 0
    cdef bint rises
    add_to_series(sim, changes.probe, ups, downs)
    while i < ups.count or k < downs.count:
        rises = k == downs.count or (i < ups.count and ups.at[i] <= downs.at[k])
        sim.now = ups.at[i] if rises else downs.at[k]
        gauge_add(sim, gauge, 1 if rises else -1)
        i, k = i + rises, k + 1 - rises
