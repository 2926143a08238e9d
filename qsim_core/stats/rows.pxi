# The results: for each replication a row of figures, and levels sampled on a grid.

# The figures of the whole model, a node, a cause, a tally or a gauge, which are written together.
cdef struct Section:
    int64_t width
    Node* node
    Cause* cause
    Tally* tally
    Gauge* gauge

# A level to sample for a series.
cdef struct Probe:
    FigureReader read
    void* target

# What makes up a row and a series.
cdef struct OutputPlan:
    int32_t section_count
    Section* sections
    double* figures   # of all sections
    int32_t column_count
    int64_t* columns  # which of them make a row
    int32_t probe_count
    Probe* probes
    int32_t point_count
    double* grid

# Its arrays belong to the Engine object.
cdef struct Rows:
    int64_t count
    int64_t filled
    uint64_t first_seed
    bint begun        # on whole runs from that seed
    double* values    # count × columns
    double* series    # count × probes × points
    int32_t sampled   # points, in the present row
    int64_t* troubled  # kinds of problem × (nodes + 1): the rows that showed it


cdef void record(Sim* sim) noexcept nogil:
    cdef OutputPlan* plan = &sim.plan
    cdef double* out = plan.figures
    cdef Section* section
    cdef int32_t i
    for i in range(plan.section_count):
        section = &plan.sections[i]
        if section.node != NULL:
            write_figures(sim, section.node.type, section.node, out)
        elif section.cause != NULL:
            write_figures(sim, CAUSE, section.cause, out)
        elif section.tally != NULL:
            write_tally(sim, section.tally, out)
        elif section.gauge != NULL:
            write_gauge(sim, section.gauge, out)
        else:
            write_figures(sim, WHOLE_MODEL, sim, out)
        out += section.width
    out = sim.rows.values + sim.rows.filled * plan.column_count
    for i in range(plan.column_count):
        out[i] = plan.figures[plan.columns[i]]
    note_problems(sim)
    sim.rows.filled += 1


cdef inline double next_sample_time(Sim* sim) noexcept nogil:
    if sim.rows.sampled >= sim.plan.point_count or sim.rows.filled >= sim.rows.count:
        return INFINITY
    return sim.plan.grid[sim.rows.sampled]


cdef inline double* row_of_series(Sim* sim) noexcept nogil:
    return sim.rows.series + sim.rows.filled * sim.plan.probe_count * sim.plan.point_count


cdef void take_sample(Sim* sim) noexcept nogil:
    cdef double* out = row_of_series(sim) + sim.rows.sampled
    cdef Probe probe
    cdef int64_t i
    for i in range(sim.plan.probe_count):
        probe = sim.plan.probes[i]
        out[i * sim.plan.point_count] = probe.read(sim, probe.target)
    sim.rows.sampled += 1
    sim.budget -= 1


cdef void clear_samples(Sim* sim) noexcept nogil:
    """Points after the end of a run stay nan."""
    cdef int64_t i, count = <int64_t>sim.plan.probe_count * sim.plan.point_count
    sim.rows.sampled = 0
    for i in range(count if sim.rows.filled < sim.rows.count else 0):
        row_of_series(sim)[i] = NAN
