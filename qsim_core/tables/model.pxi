# All the tables of a model, in the order in which they refer to each other.

cdef enum:
    CACHE_LINE = 64
    # The features that touch no more of a job than a Job has.
    LIGHT_FEATURES = (
        LINE_FEATURES | SCHEDULED | PAUSES | LOOKS_AHEAD | SENDS_IN_ORDER | ALL_WAIT | MAKES_JOBS
        | PASSABLE | GUARDED | STOPS_AFTER_JOBS
    )


cdef int read_tables(Reader reader, dict tables) except -1:
    cdef Sim* sim = reader.sim
    cdef int32_t i
    nodes, kinds = tuple(tables["nodes"]), tuple(tables["kinds"])
    read_clock(reader, tables)
    sim.attribute_count = whole(tables["attributes"], 0, 1000000)
    sim.kind_labels = ascending(reader, [kind[0] for kind in kinds], &sim.kind_count)
    sim.kinds = <Kind*>reserve(reader, sim.kind_count, sizeof(Kind))
    sim.default_kind = whole(tables["default_kind"], 0, sim.kind_count - 1)
    sim.weights = numbers(reader, tables["weights"], &sim.weight_count)
    require(sim.weight_count == 0 or sim.weight_count >= len(nodes), "a node has no weight")
    read_tallies(reader, tuple(tables["tallies"]))
    read_cells(reader, tables)
    create_nodes(reader, nodes)
    for row in tables["values"]:
        read_value(reader, row, True)
    read_kinds(reader, kinds)
    read_nodes(reader, nodes)
    read_gauges(reader, tuple(tables["gauges"]))
    read_setup(reader, tables.get("setup"))
    for row in tables["observers"]:
        read_observer(reader, row)
    for row in tables["kind_tallies"]:
        read_kind_tally(reader, row)
    read_output_plan(reader, tuple(tables["sections"]), tuple(tables["columns"]))
    read_probes(reader, tuple(tables["probes"]), tables["grid"])
    read_run(reader, tables)
    for i in range(sim.node_count):
        sim.nodes[i].features |= WATCHED if reader.watches_all else 0
        choose_path(sim.nodes[i])
    sim.full_jobs, sim.jobs.item_size = needs_full_jobs(reader), sizeof(Job)
    cdef size_t size = sizeof(FullJob) + sim.attribute_count * sizeof(double)
    if sim.full_jobs:
        sim.jobs.item_size = (size + CACHE_LINE - 1) & -CACHE_LINE
    sim.previews = new_pool(size)
    if tables.get("groups"):
        read_blocks(reader, tables["groups"], tables.get("is_rationed", False))
    return 0


cdef bint needs_full_jobs(Reader reader) noexcept:
    cdef int32_t i
    for i in range(reader.sim.node_count):
        if reader.sim.nodes[i].features & ~LIGHT_FEATURES:
            return True
    return reader.uses_steps or reader.sim.has_logic or reader.sim.attribute_count > 0


cdef int read_clock(Reader reader, dict tables) except -1:
    cdef Sim* sim = reader.sim
    cdef int32_t count
    sim.tick_numerator, sim.tick_denominator, sim.ticks_per_unit = tables["tick"]
    times, ticks = tables["exact"]
    sim.exact_times = ascending(reader, times, &sim.exact_count)
    sim.exact_ticks = amounts(reader, ticks, &count)
    require(count == sim.exact_count, "an exact time has no ticks")
    sim.plain_clock, sim.shared.xorshift = tables["plain_clock"], tables["shared_generator"]
    return 0


cdef int read_run(Reader reader, dict tables) except -1:
    cdef Run* run = &reader.sim.run
    run.rule, run.until = member("Ending", "until_" + tables["ending"]), INFINITY
    if run.rule == UNTIL_HORIZON:
        run.until = amount(tables["until"])
        require(run.until < INFINITY, "a run has no end")
    elif run.rule == UNTIL_GOAL:
        run.counter = node_at(reader, tables["goal"][0])
        run.counter.goal = whole(tables["goal"][1], 1, INT64_MAX)
    run.warmup, run.max_events = amount(tables["warmup"]), tables["max_events"]
    run.latest_stop = amount(tables["latest_stop"])
    require(run.warmup + run.latest_stop < INFINITY, "a time is infinite")
    run.last_edge, run.cycle = amount(tables["last_edge"]), amount(tables["cycle"])
    reader.sim.jobs.limit = whole(tables["max_jobs"], 1, INT64_MAX)
    reader.sim.has_sinks = tables["has_sinks"]
    return 0


cdef int replace_time(Reader reader, Node* node, rows, int32_t index, weights) except -1:
    cdef int32_t i
    for row in rows:
        read_value(reader, row, False)
    require(node.replaceable != NULL, "the node has no such time")
    connect(node.replaceable, number_at(reader, index))
    for i in range(reader.sim.weight_count):
        reader.sim.weights[i] = weights[i]
    return 0
