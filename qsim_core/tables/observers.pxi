# The tables of what to observe: tallies, gauges, watches, the columns of a row and the series.

cdef int read_tallies(Reader reader, tuple rows) except -1:
    """Each row is (whether moments are wanted, whether bins are, percents, bounds)."""
    cdef Sim* sim = reader.sim
    cdef Tallied* tally
    cdef int32_t count
    sim.tallies = <Tallied*>reserve(reader, length(rows, 0), sizeof(Tallied))
    for moments, bins, percents, bounds in rows:
        tally = &sim.tallies[sim.tally_count]
        sim.tally_count += 1
        tally.intake, tally.own.ledger = &tally.own, &tally.ledger
        tally.ledger.keeps_moments, tally.ledger.keeps_bins = moments or bins, bins
        tally.ledger.scale = in_units(sim, 1)
        tally.percents = read_percents(reader, percents, &tally.percent_count)
        tally.ledger.bounds = amounts(reader, bounds, &count)
        tally.ledger.bound_count = count
        tally.ledger.within = <int64_t*>reserve(reader, 2 * <int64_t>count, sizeof(int64_t))
        tally.pool.within = tally.ledger.within + count
        tally_clear(&tally.own)
    return 0


cdef double* read_percents(Reader reader, items, int32_t* count) except NULL:
    cdef double* percents = amounts(reader, items, count)
    cdef int32_t i
    for i in range(count[0]):
        require(percents[i] <= 100, "a percent is above 100")
    return percents


cdef Tallied* tally_at(Reader reader, index) except NULL:
    return &reader.sim.tallies[whole(index, 0, reader.sim.tally_count - 1)]


cdef Gauge* gauge_at(Reader reader, index) except NULL:
    return &reader.sim.gauges[whole(index, 0, reader.sim.gauge_count - 1)]


cdef int attach(Reader reader, Intake* intake, index) except -1:
    """Connect a node's intake to a tally, or with no index to nothing."""
    cdef Tallied* tally
    intake.ledger = &reader.sim.discarded
    if index is not None:
        tally = tally_at(reader, index)
        require(tally.intake == &tally.own, "a tally has two owners")
        tally.intake, intake.ledger = intake, &tally.ledger
    tally_clear(intake)
    return 0


cdef int read_gauges(Reader reader, tuple rows) except -1:
    """Each row is (percents, bounds)."""
    cdef Sim* sim = reader.sim
    cdef Gauge* gauge
    sim.gauges = <Gauge*>reserve(reader, length(rows, 0), sizeof(Gauge))
    for percents, bounds in rows:
        gauge = &sim.gauges[sim.gauge_count]
        sim.gauge_count += 1
        gauge.percents = read_percents(reader, percents, &gauge.percent_count)
        gauge.bounds = amounts(reader, bounds, &gauge.bound_count)
    return 0


cdef int read_watch(Reader reader, row) except -1:
    """(node, moment, kind or -1, tally or gauge)"""
    cdef Node* node = node_at(reader, row[0])
    cdef Moment moment = MOMENTS.index(row[1])
    cdef Watch* watch = <Watch*>reserve(reader, 1, sizeof(Watch))
    if moment == IS_WAITING and node.features & ALL_WAIT:
        moment = IS_PRESENT
    watch.kind = whole(row[2], -1, reader.sim.kind_count - 1)
    if moment >= IS_WAITING:
        watch.gauge = gauge_at(reader, row[3])
    else:
        watch.tally = tally_at(reader, row[3])
    watch.next, node.watches[<int>moment] = node.watches[<int>moment], watch
    node.features |= WATCHED
    return 0


cdef int read_kind_tally(Reader reader, row) except -1:
    """(node, kind, 0 for waits or 1 for responses and cycles, tally)"""
    cdef Node* node = node_at(reader, row[0])
    cdef int64_t kinds = reader.sim.kind_count
    if node.by_kind == NULL:
        node.by_kind = <Tallied**>reserve(reader, 2 * kinds, sizeof(Tallied*))
    node.by_kind[2 * whole(row[1], 0, kinds - 1) + whole(row[2], 0, 1)] = tally_at(reader, row[3])
    node.features |= WATCHED
    return 0


cdef int read_sheet(Reader reader, tuple sections, tuple columns) except -1:
    """A section is (owner, index). A column counts through the figures of all sections."""
    cdef Sheet* sheet = &reader.sim.sheet
    cdef Section* section
    cdef int64_t width = 0
    sheet.sections = <Section*>reserve(reader, length(sections, 0), sizeof(Section))
    for owner, index in sections:
        section = &sheet.sections[sheet.section_count]
        if owner == "node":
            section.node = node_at(reader, index)
            type = "server" if is_server(section.node) else NODE_TYPES[section.node.type]
            section.width = WIDTHS[type]
        elif owner == "tally":
            section.tally = tally_at(reader, index)
            section.width = tally_width(section.tally)
        elif owner == "gauge":
            section.gauge = gauge_at(reader, index)
            section.width = gauge_width(section.gauge)
        else:
            section.width = WIDTHS["model"]
        width += section.width
        sheet.section_count += 1
    sheet.figures = <double*>reserve(reader, width, sizeof(double))
    sheet.columns = <int64_t*>reserve(reader, length(columns, 0), sizeof(int64_t))
    for column in columns:
        sheet.columns[sheet.column_count] = whole(column, 0, width - 1)
        sheet.column_count += 1
    return 0


cdef dict WIDTHS = {
    name: len(figures) for name, figures in {**NODE_FIGURES, "model": MODEL_FIGURES}.items()
}


cdef int read_probes(Reader reader, tuple rows, grid) except -1:
    """Each row is (level, index of its owner)."""
    cdef Sheet* sheet = &reader.sim.sheet
    cdef Probe* probe
    sheet.grid = instants(reader, grid, &sheet.point_count)
    sheet.probes = <Probe*>reserve(reader, length(rows, 0), sizeof(Probe))
    for level, index in rows:
        probe = &sheet.probes[sheet.probe_count]
        if level == "waiting":
            probe.count = &node_at(reader, index).waiting
        elif level == "present":
            probe.count = &node_at(reader, index).present
        elif level == "level":
            probe.value = &node_at(reader, index).level.value
        elif level == "gauge":
            probe.value = &gauge_at(reader, index).level.value
        else:
            probe.value = &reader.sim.wip.value
        sheet.probe_count += 1
    return 0
