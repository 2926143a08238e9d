# How a type of node declares its figures: one line for each, with its name, unit and reader.
#
# A line points at a member of the type's prototype, and the reader gets that member of each node.
# The Python layer takes names and units from the tables below, in the order declared.

ctypedef double (*FigureReader)(Sim* sim, void* target) noexcept nogil

cdef struct Figure:
    FigureReader read
    size_t offset

NODE_FIGURES = {}  # type: {name: unit}
NODE_TALLIES = {}  # type: {name: offset}
NODE_LEVELS = {}   # type: {name of a series: position of the figure that it samples}


cdef inline size_t offset_in(NodeType* type, void* member) noexcept:
    return <char*>member - <char*>type.prototype


cdef int figure(NodeType* type, str name, str unit, FigureReader read, void* member) except -1:
    require(type.figure_count < MOST_FIGURES, "a type has too many figures")
    type.figures[type.figure_count] = Figure(read, offset_in(type, member))
    type.figure_count += 1
    NODE_FIGURES[TYPE_NAMES[<size_t>type]][name] = unit
    return 0


cdef int counter(NodeType* type, str name, int64_t* member) except -1:
    """A count that starts from 0 in each window, as every node's `completed` does."""
    figure(type, name, "count", read_count, member)
    type.counters[type.counter_count] = offset_in(type, member)
    type.counter_count += 1
    return 0


cdef int total(NodeType* type, str name, str unit, double* member) except -1:
    """A sum that starts from 0 in each window."""
    figure(type, name, unit, read_number, member)
    type.counters[type.counter_count] = offset_in(type, member)
    type.counter_count += 1
    return 0


cdef int cleared_level(NodeType* type, Level* member) except -1:
    """A level that starts afresh in each window, as every node's `level` does."""
    type.levels[type.level_count] = offset_in(type, member)
    type.level_count += 1
    return 0


cdef int level_figures(NodeType* type, str name, Level* member) except -1:
    figure(type, f"{name}.average", "count", level_average, member)
    figure(type, f"{name}.max", "count", level_highest, member)
    figure(type, f"{name}.now", "count", read_number, &member.value)
    return series(type, name, f"{name}.now")


cdef int series(NodeType* type, str name, str sampled_figure) except -1:
    type_name = TYPE_NAMES[<size_t>type]
    NODE_LEVELS[type_name][name] = list(NODE_FIGURES[type_name]).index(sampled_figure)
    return 0


cdef int tally(NodeType* type, str name, SampleBuffer* member) except -1:
    NODE_TALLIES[TYPE_NAMES[<size_t>type]][name] = offset_in(type, member)
    return 0


cdef inline double window_length(Sim* sim) noexcept nogil:
    return sim.now - sim.window_start


cdef inline double ratio(double part, double whole) noexcept nogil:
    return part / whole if whole > 0 else NAN


cdef inline double as_share(double value) noexcept nogil:
    """Rounding must not take a share outside [0, 1]. nan stays."""
    return 0 if value < 0 else 1 if value > 1 else value


cdef double read_count(Sim* sim, void* count) noexcept nogil:
    return (<int64_t*>count)[0]


cdef double read_number(Sim* sim, void* number) noexcept nogil:
    return (<double*>number)[0]


cdef double read_time(Sim* sim, void* ticks) noexcept nogil:
    return in_units(sim, (<double*>ticks)[0])


cdef double read_rate(Sim* sim, void* count) noexcept nogil:
    return ratio((<int64_t*>count)[0], in_units(sim, window_length(sim)))


cdef double read_time_average(Sim* sim, void* integral) noexcept nogil:
    return ratio((<double*>integral)[0], window_length(sim))


cdef double level_average(Sim* sim, void* level) noexcept nogil:
    return ratio(level_area(<Level*>level, sim.now), window_length(sim))


cdef double level_highest(Sim* sim, void* level) noexcept nogil:
    return level_max(<Level*>level)


cdef inline void write_figures(Sim* sim, NodeType* type, void* owner, double* out) noexcept nogil:
    cdef int32_t i
    type.update_figures(sim, <Node*>owner)
    for i in range(type.figure_count):
        out[i] = type.figures[i].read(sim, <char*>owner + type.figures[i].offset)


cdef inline void clear_level(Sim* sim, Level* level) noexcept nogil:
    level.since, level.area, level.highest = sim.now, 0, 0


cdef void clear_figures(Sim* sim) noexcept nogil:
    """Open a new window of statistics. Jobs, events and streams are left alone."""
    cdef int32_t i
    sim.window = sim.window % 0x7FFFFFFF + 1
    sim.window_start, sim.entered, sim.run.events_before = sim.now, 0, sim.run.events
    clear_level(sim, &sim.wip)
    for i in range(sim.node_count):
        clear_node_figures(sim, sim.nodes[i])
    for i in range(sim.tally_count):
        tally_clear(sim.tallies[i].buffer)
    pool_rewind(&sim.durations)
    for i in range(sim.gauge_count):
        clear_gauge(sim, &sim.gauges[i])


cdef inline void clear_node_figures(Sim* sim, Node* node) noexcept nogil:
    cdef NodeType* type = node.type
    cdef int32_t i
    node.completed_before += node.completed
    node.completed = node.rounded_spans = 0
    if type.has_queue:
        queue_of(node).arrived_before += queue_of(node).arrived
        queue_of(node).arrived = 0
    clear_level(sim, &node.level)
    for i in range(type.counter_count):
        memset(<char*>node + type.counters[i], 0, 8)
    for i in range(type.level_count):
        clear_level(sim, <Level*>(<char*>node + type.levels[i]))
    if node.features & BREAKS:
        clear_cause_figures(sim, node.breakdown)
    type.clear_figures(sim, node)
