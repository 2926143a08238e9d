# The results: for each replication a row of figures, and levels sampled on a grid.

# The figures of the whole model, a node, a tally or a gauge, which are written together.
cdef struct Section:
    int64_t width
    Node* node
    Tallied* tally
    Gauge* gauge

# A level to sample: one of the two.
cdef struct Probe:
    int64_t* count
    double* value

cdef struct Sheet:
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
    int64_t* troubled  # the rows that showed a node's problem; last, those left unfinished


cdef void record(Sim* sim) noexcept nogil:
    cdef Sheet* sheet = &sim.sheet
    cdef double* out = sheet.figures
    cdef Section* section
    cdef int32_t i
    for i in range(sheet.section_count):
        section = &sheet.sections[i]
        if section.node != NULL:
            write_node(sim, section.node, out)
        elif section.tally != NULL:
            write_tally(sim, section.tally, out)
        elif section.gauge != NULL:
            write_gauge(sim, section.gauge, out)
        else:
            write_model(sim, out)
        out += section.width
    out = sim.rows.values + sim.rows.filled * sheet.column_count
    for i in range(sheet.column_count):
        out[i] = sheet.figures[sheet.columns[i]]
    note_problems(sim)
    sim.rows.filled += 1


cdef inline double next_sample_time(Sim* sim) noexcept nogil:
    if sim.rows.sampled >= sim.sheet.point_count or sim.rows.filled >= sim.rows.count:
        return INFINITY
    return sim.sheet.grid[sim.rows.sampled]


cdef inline double* row_of_series(Sim* sim) noexcept nogil:
    return sim.rows.series + sim.rows.filled * sim.sheet.probe_count * sim.sheet.point_count


cdef void take_sample(Sim* sim) noexcept nogil:
    cdef double* out = row_of_series(sim) + sim.rows.sampled
    cdef Probe probe
    cdef int64_t i
    for i in range(sim.sheet.probe_count):
        probe = sim.sheet.probes[i]
        out[i * sim.sheet.point_count] = probe.value[0] if probe.count == NULL else probe.count[0]
    sim.rows.sampled += 1
    sim.budget -= 1


cdef void clear_samples(Sim* sim) noexcept nogil:
    """Points after the end of a run stay nan."""
    cdef int64_t i, count = <int64_t>sim.sheet.probe_count * sim.sheet.point_count
    sim.rows.sampled = 0
    for i in range(count if sim.rows.filled < sim.rows.count else 0):
        row_of_series(sim)[i] = NAN
