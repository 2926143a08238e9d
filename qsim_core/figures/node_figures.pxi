# Each node's own figures, and how they start afresh. Its tallies are read separately.

def _level(name):
    return {f"{name}.{figure}": "count" for figure in LEVEL_FIGURES}


def _counts(*names):
    return dict.fromkeys(names, "count")


def _shares(*names):
    return dict.fromkeys(names, "share")


# The name and the unit of each figure, in the order in which it is written.
MODEL_FIGURES = {"run.time": "time", "run.events": "count", **_level("wip")}
NODE_FIGURES = {
    "source": _counts("made", "lost", "blocked"),
    "burst": _counts("made", "waiting"),
    "server": {
        "completed": "count",
        "throughput": "rate",
        "remaining": "count",
        **_shares("utilization", "blocked", "down", "idle", "scheduled_utilization"),
        **_level("queue"),
        **_level("present"),
        **_counts("arrived", "reneged", "balked", "overflowed"),
        **_counts("preemptions", "setups", "failures"),
    },
    "delay": {"completed": "count", "throughput": "rate", **_level("inside")},
    "junction": {"entered": "count", **_level("inside")},
    "sink": {"count": "count", "throughput": "rate", "first": "time", "last": "time"},
    "resource": {
        **_counts("capacity", "in_use", "average_capacity", "average_in_use", "peak_in_use"),
        "utilization": "share",
        "preemptions": "count",
    },
    "conveyor": {
        "slots": "count", "max_rate": "rate", **_counts("moved", "failures"), **_level("on_belt")
    },
    "agv": {
        "trips": "count",
        "utilization": "share",
        **dict.fromkeys(("empty_distance", "loaded_distance"), "distance"),
        **_level("queue"),
    },
    "gate": {
        "open": "count", "open_fraction": "share", **_counts("toggles", "passed"), **_level("queue")
    },
    "seize": _level("queue"),
    "combine": _level("queue"),
    **{name: {} for name in ("release", "split", "join", "separate")},
}


cdef inline double rate_of(Sim* sim, int64_t count) noexcept nogil:
    return ratio(count, in_units(sim, sim.now - sim.window_start))


cdef void write_model(Sim* sim, double* out) noexcept nogil:
    out[0], out[1] = in_units(sim, sim.now), sim.run.events - sim.run.events_before
    write_level(sim, &sim.wip, out + 2)


cdef void write_node(Sim* sim, Node* node, double* out) noexcept nogil:
    if is_server(node):
        write_server(sim, <Server*>node, out)
    elif node.type == SOURCE:
        out[0], out[1], out[2] = node.completed, (<Source*>node).lost, node.present
    elif node.type == BURST:
        out[0], out[1] = node.completed, node.present
    elif node.type == SINK:
        out[0], out[1] = node.completed, rate_of(sim, node.completed)
        out[2] = in_units(sim, (<Sink*>node).first) if node.completed else NAN
        out[3] = in_units(sim, (<Sink*>node).last) if node.completed else NAN
    elif node.type == DELAY:
        out[0], out[1] = node.completed, rate_of(sim, node.completed)
        write_level(sim, &node.level, out + 2)
    elif node.type == JUNCTION:
        out[0] = node.completed
        write_level(sim, &node.level, out + 1)
    elif node.type == RESOURCE:
        write_resource(sim, <Resource*>node, out)
    elif node.type == CONVEYOR:
        out[0], out[1] = node.places, (<Conveyor*>node).max_rate
        out[2], out[3] = node.completed, failures_of(node)
        write_level(sim, &node.level, out + 4)
    elif node.type == FLEET:
        out[0], out[1] = node.completed, fleet_utilization(sim, <Fleet*>node)
        out[2], out[3] = (<Fleet*>node).empty_distance, (<Fleet*>node).loaded_distance
        write_level(sim, &node.level, out + 4)
    elif node.type == GATE:
        out[0], out[1] = (<Gate*>node).is_open, share(average_of(sim, &(<Gate*>node).openness))
        out[2], out[3] = (<Gate*>node).toggles, node.completed
        write_level(sim, &node.level, out + 4)
    elif node.type == SEIZE or node.type == COMBINE:
        write_level(sim, &node.level, out)


cdef inline double share(double value) noexcept nogil:
    """Rounding must not take a share outside [0, 1]. nan stays."""
    return 0 if value < 0 else 1 if value > 1 else value


cdef inline int64_t failures_of(Node* node) noexcept nogil:
    return 0 if breakdown_of(node) == NULL else breakdown_of(node).failures


cdef inline double fleet_utilization(Sim* sim, Fleet* fleet) noexcept nogil:
    return share(average_of(sim, &fleet.busy) / fleet.size)


cdef Books books_now(Sim* sim, Server* server) noexcept nogil:
    """A copy, because reading a figure must not change a later one."""
    cdef Books books = server.books
    book(server, &books, sim.now - books.since, server.node.features)
    books.most_waiting = max(books.most_waiting, server.node.waiting)
    books.most_present = max(books.most_present, server.node.present)
    return books


cdef inline double unit_time(Sim* sim, Server* server, const Books* books) noexcept nogil:
    return server.base_staff * (sim.now - sim.window_start) + books.added


cdef void write_server(Sim* sim, Server* server, double* out) noexcept nogil:
    cdef Node* node = &server.node
    cdef ServerCounts* counts = &server.counts
    cdef Books books = books_now(sim, server)
    cdef double window = sim.now - sim.window_start, whole = unit_time(sim, server, &books)
    out[0], out[1], out[2] = node.completed, rate_of(sim, node.completed), node.present
    out[3] = share(ratio(books.working, whole))
    out[4] = share(ratio(books.blocked, whole))
    out[5] = share(ratio(books.down, whole))
    out[6] = share(ratio(whole - books.working - books.blocked - books.down, whole))
    out[7] = share(ratio(books.working, server.base_staff * window - books.off_duty))
    out[8], out[9], out[10] = ratio(books.waiting, window), books.most_waiting, node.waiting
    out[11] = ratio(books.waiting + books.working + books.stalled, window)
    out[12], out[13] = books.most_present, node.present
    out[14], out[15], out[16] = counts.arrived, counts.reneged, counts.balked
    out[17], out[18], out[19] = counts.overflowed, counts.preemptions, counts.setups
    out[20] = failures_of(node)


cdef void write_resource(Sim* sim, Resource* resource, double* out) noexcept nogil:
    out[0], out[1] = resource.capacity, resource.in_use
    out[2] = average_of(sim, &resource.capacity_level)
    out[3], out[4] = average_of(sim, &resource.node.level), level_max(&resource.node.level)
    out[5], out[6] = ratio(out[3], out[2]), resource.preemptions


cdef void clear_figures(Sim* sim) noexcept nogil:
    """Open a new window. Jobs, events and streams are left alone."""
    cdef int32_t i
    sim.window = sim.window % 0x7FFFFFFF + 1
    sim.window_start, sim.entered, sim.run.events_before = sim.now, 0, sim.run.events
    clear_level(sim, &sim.wip)
    for i in range(sim.node_count):
        clear_node_figures(sim, sim.nodes[i])
    for i in range(sim.tally_count):
        tally_clear(sim.tallies[i].intake)
    for i in range(sim.gauge_count):
        clear_level(sim, &sim.gauges[i].level)
        sim.gauges[i].spent.size = 0


cdef inline void clear_node_figures(Sim* sim, Node* node) noexcept nogil:
    node.completed = 0
    clear_level(sim, &node.level)
    if is_server(node):
        (<Server*>node).books = Books(sim.now, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        (<Server*>node).counts = ServerCounts(0, 0, 0, 0, 0, 0)
    elif node.type == SOURCE:
        (<Source*>node).lost = 0
    elif node.type == RESOURCE:
        (<Resource*>node).preemptions = 0
        clear_level(sim, &(<Resource*>node).capacity_level)
    elif node.type == FLEET:
        (<Fleet*>node).empty_distance = (<Fleet*>node).loaded_distance = 0
        clear_level(sim, &(<Fleet*>node).busy)
    elif node.type == GATE:
        (<Gate*>node).toggles = 0
        clear_level(sim, &(<Gate*>node).openness)
    if node.features & BREAKS:
        breakdown_of(node).failures = 0
