# The sink: it removes jobs from the model.

cdef struct Sink:
    Node node
    SampleBuffer cycles
    double first  # when it counted its first job of this window, and its last
    double last


cdef inline void enter_sink(Sim* sim, Sink* sink, Job* job, int features) noexcept nogil:
    if rarely(sink.node.completed == 0):
        sink.first = sim.now
    sink.last = sim.now
    count_completed(sim, &sink.node)
    observe(sim, &sink.cycles, sim.now - job.born)
    if features & OBSERVED:
        observe_cycle(sim, &sink.node, job)
    leave_model(sim, job)


cdef void enter_any_sink(Sim* sim, Node* node, Job* job) noexcept nogil:
    enter_sink(sim, <Sink*>node, job, node.features)


cdef double counted_at_sink(Sim* sim, Node* node, Job* job) noexcept nogil:
    return completed_since_start(sim, node, job) + (sim.entering == node)


cdef void clear_sink(Sim* sim, Node* node) noexcept nogil:
    (<Sink*>node).first = (<Sink*>node).last = NAN


cdef Sink a_sink
cdef NodeType* SINK = node_type("sink", &a_sink, sizeof(Sink), 0)
SINK.has_route, SINK.enter, SINK.clear_figures = False, enter_any_sink, clear_sink
figure(SINK, "count", "count", read_count, &a_sink.node.completed)
figure(SINK, "throughput", "rate", read_rate, &a_sink.node.completed)
figure(SINK, "first", "time", read_time, &a_sink.first)
figure(SINK, "last", "time", read_time, &a_sink.last)
state(SINK, "count", counted_at_sink)
state(SINK, "completed", counted_at_sink)
tally(SINK, "cycle", &a_sink.cycles)
