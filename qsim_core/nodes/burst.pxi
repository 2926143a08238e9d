# The burst: a source whose jobs are all born at time 0, and set out each at its own time.

cdef int read_burst(Reader reader, Node* node, dict row) except -1:
    cdef Source* source = <Source*>node
    read_new_jobs(reader, source, row)
    source.limit = whole(row.pop("count"), 0, INT64_MAX)
    source.gap.value, source.is_crowd = number_at(reader, row.pop("at")), True
    return 0


cdef void gather_crowd(Sim* sim, Node* node) noexcept nogil:
    """Make all the jobs. Each one's `entered` holds the time at which it sets out."""
    cdef Source* source = <Source*>node
    cdef Departure* departure
    cdef int64_t i
    cdef Job* job
    sim.departures.size = 0
    node.present = source.limit  # so that a crowd past the limit on jobs is named
    for i in range(source.limit):
        job = make_job(sim, source)
        job.entered = next_draw(sim, &source.gap, node, job)
        if not job.entered >= 0:
            abort_at(sim, NOT_A_TIME, node, job.entered, source.gap.value)
        departure = <Departure*>vector_extend(sim, &sim.departures, sizeof(Departure))
        departure[0] = Departure(job.entered, i, job)
    node.present = 0
    if source.limit and source.gap.value.form != CONSTANT:
        qsort(sim.departures.items, source.limit, sizeof(Departure), compare_departures)
    for i in range(source.limit):
        append(&source.crowd, (<Departure*>sim.departures.items)[i].job)
    start_source(sim, node)


cdef NodeType* BURST = source_type("burst", 0)
BURST.read, BURST.start = read_burst, gather_crowd
figure(BURST, "waiting", "count", read_count, &a_source.node.present)
