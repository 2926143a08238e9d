# Values that need no job, worked out a block ahead. Each place in a model has its own stream, so
# the k-th draw is the event loop's whenever it is taken.

cdef struct Supply:
    double* cursor
    double* end
    Value* value    # NULL if it must be worked out job by job
    double* worked  # the block, for a value that has no sampler to hold it


cdef bint needs_no_job(const Value* value) noexcept nogil:
    cdef int32_t i
    if value.form != MIX and value.form != CYCLE:
        return value.form == CONSTANT or value.form == DRAW or value.form == TARGET
    for i in range(value.count):
        if not needs_no_job(value.branches[i]):
            return False
    return True


cdef int open_supply(Reader reader, Supply* supply, Value* value) except -1:
    if value != NULL and needs_no_job(value):
        supply.value = value
        if value.sampler == NULL and value.form != TARGET:
            supply.worked = <double*>reserve(reader, DRAWS, sizeof(double))
    return 0


cdef inline int64_t in_supply(Sim* sim, Supply* supply, int64_t wanted) noexcept nogil:
    """How many values can be read at the cursor: at least one, and at most `wanted`."""
    if rarely(supply.cursor == supply.end):
        restock(sim, supply)
    return min(wanted, supply.end - supply.cursor)


cdef inline double next_in_supply(Sim* sim, Supply* supply) noexcept nogil:
    if rarely(supply.cursor == supply.end):
        restock(sim, supply)
    supply.cursor += 1
    return supply.cursor[-1]


cdef void restock(Sim* sim, Supply* supply) noexcept nogil:
    cdef Value* value = supply.value
    cdef bint was_filled = supply.end != NULL
    cdef int i
    if value.sampler != NULL:
        draw_ahead(sim, value)
        supply.cursor, supply.end, value.cursor = value.cursor, value.end, value.end
        return
    supply.cursor, supply.end = supply.worked, supply.worked + <int>DRAWS
    if not (was_filled and value.form == CONSTANT):
        for i in range(DRAWS):
            supply.worked[i] = evaluate(sim, value, NULL, NULL)


cdef void take_supply(Sim* sim, Supply* supply, double* out, int64_t count) noexcept nogil:
    cdef int64_t some
    while count:
        some = in_supply(sim, supply, count)
        copy_cells(out, supply.cursor, some)
        supply.cursor, out, count = supply.cursor + some, out + some, count - some


cdef inline void check_span(Sim* sim, Flow* flow, double span, double end) noexcept nogil:
    if rarely(not span > end * GRAIN) and span != 0:
        note_tiny_span(sim, flow, span, end)


cdef void check_spans(
    Sim* sim, Flow* flow, const double* spans, int64_t count, double latest
) noexcept nogil:
    """None of the spans starts after `latest`."""
    cdef int64_t i
    if count_tiny(spans, latest * GRAIN, count):
        for i in range(count):
            check_span(sim, flow, spans[i], latest)


cdef void note_tiny_span(Sim* sim, Flow* flow, double span, double end) noexcept nogil:
    """The event loop judges a span that is no time, and a constant that the clock may lose."""
    if not (span > 0 and end < INFINITY) or flow.has_constant_time:
        decline(sim)
    flow.tiny_spans += 1
