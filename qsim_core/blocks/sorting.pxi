# Putting rows in order of time. Rows of one instant keep the order that they had.

cdef enum:
    MOST_RUNS = 4
    LOPSIDED = 8  # a run so many times the longer is merged with branches, which mostly go its way

# The jobs that are sent to a node. Each sender adds a run that is in order of time.
cdef struct Inbox:
    Columns rows
    int64_t sending  # the number of the last run
    int64_t run_count
    int64_t runs[MOST_RUNS + 1]  # where each starts, counted from `rows.next`


cdef inline void start_run_in(Inbox* inbox) noexcept nogil:
    cdef int64_t start = inbox.rows.tail - inbox.rows.next
    if start == 0:
        inbox.run_count = 0
    inbox.runs[min(inbox.run_count, <int64_t>MOST_RUNS)] = start
    inbox.run_count += 1


cdef inline void add_run(
    Sim* sim, Inbox* inbox, const double* times, const double* jobs, int64_t count
) noexcept nogil:
    """`jobs` is NULL where only the times matter."""
    cdef Columns* rows = &inbox.rows
    if count:
        make_room(sim, rows, count)
        start_run_in(inbox)
        copy_cells(rows.time + rows.tail, times, count)
        if jobs != NULL:
            copy_cells(rows.job + rows.tail, jobs, count)
        rows.tail += count


cdef inline void merge_runs(Sim* sim, Inbox* inbox, bint order_matters) noexcept nogil:
    """Which of two senders goes first within an instant is known only to the event loop."""
    if inbox.run_count > 1 and inbox.rows.tail > inbox.rows.next:
        if merge_finds_tie(sim, inbox) and order_matters:
            decline(sim)
        inbox.run_count = 1


cdef bint merge_finds_tie(Sim* sim, Inbox* inbox) noexcept nogil:
    cdef Columns* rows = &inbox.rows
    cdef int64_t i, count = rows.tail - rows.next
    cdef bint has_tie = False
    if inbox.run_count > MOST_RUNS:
        sort_rows(sim, rows)
        return count_later(rows.time + rows.next + 1, rows.time + rows.next, count - 1) < count - 1
    inbox.runs[inbox.run_count] = count
    for i in range(1, inbox.run_count):
        has_tie |= merge_two(sim, rows, inbox.runs[i], inbox.runs[i + 1])
    return has_tie


cdef bint merge_two(Sim* sim, Columns* rows, int64_t middle, int64_t end) noexcept nogil:
    """Merge in place, from a copy of the first run. Returns whether the runs share a time."""
    cdef double* times = rows.time + rows.next
    cdef double* jobs = rows.job + rows.next
    cdef Columns* copy = spare_columns(sim, middle)
    cdef double* first_times = copy.time
    cdef double* first_jobs = copy.job
    cdef int64_t i = 0, j = middle, is_second
    cdef uint64_t time, job
    cdef bint has_tie = False
    copy_cells(first_times, times, middle)
    copy_cells(first_jobs, jobs, middle)
    if (end - middle) * <int64_t>LOPSIDED < middle:
        while j < end:
            while i < middle and first_times[i] <= times[j]:
                times[i + j - middle], jobs[i + j - middle] = first_times[i], first_jobs[i]
                i += 1
            has_tie |= i > 0 and first_times[i - 1] == times[j]
            times[i + j - middle], jobs[i + j - middle] = times[j], jobs[j]
            j += 1
    while i < middle and j < end:
        time, job = bits_of(first_times[i]), bits_of(first_jobs[i])
        is_second = bits_of(times[j]) < time
        has_tie |= take_less(&time, &job, bits_of(times[j]), bits_of(jobs[j]))
        times[i + j - middle], jobs[i + j - middle] = from_bits(time), from_bits(job)
        i, j = i + 1 - is_second, j + is_second
    copy_cells(times + i + j - middle, first_times + i, middle - i)
    copy_cells(jobs + i + j - middle, first_jobs + i, middle - i)
    return has_tie


cdef inline Columns* spare_columns(Sim* sim, int64_t count) noexcept nogil:
    make_room(sim, &sim.blocks.spare, count)
    return &sim.blocks.spare


cdef void sort_rows(Sim* sim, Columns* rows) noexcept nogil:
    """Sort the rows that are still to come."""
    cdef int64_t i, k, count = rows.tail - rows.next
    cdef double* column = rows.time + rows.next
    if count < 2 or count_later(column, column + 1, count - 1) == 0:
        return
    cdef double* copy = spare_columns(sim, count).time
    cdef const Departure* order = order_of(sim, column, count)
    for k in range(rows.width):
        copy_cells(copy, column, count)
        for i in range(count):
            column[i] = copy[order[i].order]
        column += rows.capacity


cdef void take_due(Sim* sim, Columns* pending, Columns* due, double time) noexcept nogil:
    """Move the rows up to a time from unsorted columns to empty ones, sorted and dealt with."""
    cdef int64_t i, kept = 0, taken = 0, is_due
    cdef double when, job, span
    make_room(sim, due, pending.tail)
    for i in range(pending.tail):
        when, job, span = pending.time[i], pending.job[i], pending.span[i]
        due.time[taken], due.job[taken], due.span[taken] = when, job, span
        pending.time[kept], pending.job[kept], pending.span[kept] = when, job, span
        is_due = when <= time
        taken, kept = taken + is_due, kept + 1 - is_due
    pending.tail, due.tail = kept, taken
    if kept == 0:
        empty_columns(pending)
    sort_rows(sim, due)
    due.next = due.tail
