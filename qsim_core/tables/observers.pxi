# The tables of what to observe: tallies, gauges, observers, the columns of a row and the series.

cdef int read_tallies(Reader reader, tuple rows) except -1:
    """Each row is (whether moments are wanted, whether bins are, percents, bounds, whether it
    observes times)."""
    cdef Sim* sim = reader.sim
    cdef Tally* tally
    cdef Accumulator* accumulator
    cdef int32_t count
    sim.tallies = <Tally*>reserve(reader, length(rows, 0), sizeof(Tally))
    for moments, bins, percents, bounds, is_time in rows:
        tally = &sim.tallies[sim.tally_count]
        sim.tally_count += 1
        accumulator = &tally.accumulator
        tally.buffer, tally.own.accumulator = &tally.own, accumulator
        accumulator.keeps_moments, accumulator.keeps_bins = moments or bins, bins
        tally.is_time = is_time
        accumulator.scale, accumulator.scratch = as_reported(sim, tally, 1), &sim.scratch_bins
        tally.percents = read_percents(reader, percents, &tally.percent_count)
        accumulator.bounds = numbers(reader, bounds, &count)
        accumulator.bound_count = count
        accumulator.within = <int64_t*>reserve(reader, 2 * <int64_t>count, sizeof(int64_t))
        tally.pooled.within = accumulator.within + count
        tally_clear(&tally.own)
    return 0


cdef double* read_percents(Reader reader, items, int32_t* count) except NULL:
    cdef double* percents = amounts(reader, items, count)
    cdef int32_t i
    for i in range(count[0]):
        require(percents[i] <= 100, "a percent is above 100")
    return percents


cdef Tally* tally_at(Reader reader, index) except NULL:
    return &reader.sim.tallies[whole(index, 0, reader.sim.tally_count - 1)]


cdef Gauge* gauge_at(Reader reader, index) except NULL:
    return &reader.sim.gauges[whole(index, 0, reader.sim.gauge_count - 1)]


cdef int attach(Reader reader, SampleBuffer* buffer, index) except -1:
    """Connect a node's buffer to a tally, or with no index to nothing."""
    cdef Tally* tally
    buffer.accumulator = &reader.sim.discarded
    if index is not None:
        tally = tally_at(reader, index)
        require(tally.buffer == &tally.own, "a tally has two owners")
        tally.buffer, buffer.accumulator = buffer, &tally.accumulator
    tally_clear(buffer)
    return 0


cdef int read_gauges(Reader reader, tuple rows) except -1:
    """Each row is (percents, bounds, what it follows): None for counts of jobs, a variable's cell,
    or a watched expression."""
    cdef Sim* sim = reader.sim
    cdef Gauge* gauge
    sim.gauges = <Gauge*>reserve(reader, length(rows, 0), sizeof(Gauge))
    for percents, bounds, followed in rows:
        gauge = &sim.gauges[sim.gauge_count]
        sim.gauge_count += 1
        gauge.percents = read_percents(reader, percents, &gauge.percent_count)
        gauge.bounds = numbers(reader, bounds, &gauge.bound_count)
        gauge.within = <double*>reserve(reader, gauge.bound_count, sizeof(double))
        gauge.counts_jobs = followed is None
        if isinstance(followed, dict):
            read_level_condition(reader, NULL, followed, follow_level).gauge = gauge
        elif followed is not None:
            gauge_cell(reader, gauge, followed)
    return 0


cdef int read_observer(Reader reader, row) except -1:
    """(node, moment, kind or -1, tally, parts or gauge), and on entry the value to observe"""
    cdef Node* node = node_at(reader, row[0])
    cdef Moment moment = member("Moment", "enters_node" if row[1] == "enters" else row[1])
    require(moment < MOMENT_COUNT, "there is no such moment")
    cdef Observer* observer = <Observer*>reserve(reader, 1, sizeof(Observer))
    if moment == IS_WAITING and node.features & ALL_WAIT:
        moment = IS_PRESENT
    observer.kind = whole(row[2], -1, reader.sim.kind_count - 1)
    if moment >= IS_WAITING:
        observer.gauge = gauge_at(reader, row[3])
        require(observer.gauge.counts_jobs, "a gauge follows two things")
    elif isinstance(row[3], dict):
        observer.parts = read_parts(reader, fields_of(row[3]))
    else:
        observer.tally = tally_at(reader, row[3])
    observer.next, node.observers[<int>moment] = node.observers[<int>moment], observer
    if moment == ENTERS_NODE:
        observer.value, reader.sim.has_logic = number_at(reader, row[4]), True
    node.features |= ACTS if moment == ENTERS_NODE else OBSERVED
    return 0


cdef int read_kind_tally(Reader reader, row) except -1:
    """(node, kind, 0 for waits or 1 for responses and cycles, tally)"""
    cdef Node* node = node_at(reader, row[0])
    cdef int64_t kinds = reader.sim.kind_count
    if node.by_kind == NULL:
        node.by_kind = <Tally**>reserve(reader, 2 * kinds, sizeof(Tally*))
    node.by_kind[2 * whole(row[1], 0, kinds - 1) + whole(row[2], 0, 1)] = tally_at(reader, row[3])
    node.features |= OBSERVED
    return 0


cdef int read_output_plan(Reader reader, tuple sections, tuple columns) except -1:
    """A section is (owner, index). A column counts through the figures of all sections."""
    cdef OutputPlan* plan = &reader.sim.plan
    cdef Section* section
    cdef int64_t width = 0
    plan.sections = <Section*>reserve(reader, length(sections, 0), sizeof(Section))
    for owner, index in sections:
        section = &plan.sections[plan.section_count]
        if owner == "node":
            section.node = node_at(reader, index)
            section.width = section.node.type.figure_count
        elif owner == "cause":
            section.cause, section.width = cause_at(reader, index[0], index[1]), CAUSE.figure_count
        elif owner == "tally":
            section.tally = tally_at(reader, index)
            section.width = tally_width(section.tally)
        elif owner == "gauge":
            section.gauge = gauge_at(reader, index)
            section.width = gauge_width(section.gauge)
        else:
            section.width = WHOLE_MODEL.figure_count
        width += section.width
        plan.section_count += 1
    plan.figures = <double*>reserve(reader, width, sizeof(double))
    plan.columns = <int64_t*>reserve(reader, length(columns, 0), sizeof(int64_t))
    for column in columns:
        plan.columns[plan.column_count] = whole(column, 0, width - 1)
        plan.column_count += 1
    return 0


cdef Probe probe_of(NodeType* type, void* owner, str name) except *:
    position = NODE_LEVELS[TYPE_NAMES[<size_t>type]][name]
    cdef Figure* sampled = &type.figures[whole(position, 0, type.figure_count - 1)]
    return Probe(sampled.read, <char*>owner + sampled.offset)


cdef int read_probes(Reader reader, tuple rows, grid) except -1:
    """Each row is (owner, index, name of the series), with owners as in a section."""
    cdef OutputPlan* plan = &reader.sim.plan
    cdef Probe* probe
    plan.grid = instants(reader, grid, &plan.point_count)
    plan.probes = <Probe*>reserve(reader, length(rows, 0), sizeof(Probe))
    for owner, index, name in rows:
        probe = &plan.probes[plan.probe_count]
        if owner == "gauge":
            probe[0] = Probe(read_number, &gauge_at(reader, index).level.value)
        elif owner == "node":
            probe[0] = probe_of(node_at(reader, index).type, node_at(reader, index), name)
        else:
            probe[0] = probe_of(WHOLE_MODEL, reader.sim, name)
        plan.probe_count += 1
    return 0
