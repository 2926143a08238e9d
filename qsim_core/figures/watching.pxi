# What a watched node tells the measures, the figures per kind and the log.

cdef enum Moment:
    STARTS       # the wait
    FINISHES     # the wait, told at the end of service
    GIVES_UP     # the time waited
    RESPONDS
    CYCLES
    IS_WAITING
    IS_PRESENT
    MOMENT_COUNT

MOMENTS = ("starts", "finishes", "gives_up", "responds", "cycles", "is_waiting", "is_present")

cdef enum Outcome:
    COMPLETED
    RENEGED
    BALKED
    OVERFLOWED
    LOST
    JOCKEYED
    UNFINISHED

OUTCOMES = ("completed", "reneged", "balked", "overflowed", "lost", "jockeyed", "unfinished")

cdef struct Watch:
    Watch* next
    int32_t kind  # -1 for all
    Tallied* tally
    Gauge* gauge


cdef inline void watch_value(
    Sim* sim, Node* node, Moment moment, Job* job, double value
) noexcept nogil:
    cdef Watch* watch = node.watches[<int>moment]
    while watch != NULL:
        if watch.kind < 0 or watch.kind == job.kind:
            observe(sim, watch.tally.intake, value)
        watch = watch.next


cdef inline void watch_kind(Sim* sim, Node* node, int which, Job* job, double value) noexcept nogil:
    if node.by_kind != NULL and node.by_kind[2 * job.kind + which] != NULL:
        observe(sim, node.by_kind[2 * job.kind + which].intake, value)


cdef inline void watch_level(
    Sim* sim, Node* node, Moment moment, int32_t kind, int change
) noexcept nogil:
    cdef Watch* watch = node.watches[<int>moment]
    while watch != NULL:
        if watch.kind < 0 or watch.kind == kind:
            gauge_add(sim, watch.gauge, change)
        watch = watch.next


cdef inline void watch_entry(Sim* sim, Node* node, Job* job) noexcept nogil:
    job.entry_kind, job.unit, job.start, job.end = job.kind, -1, NAN, NAN
    watch_level(sim, node, IS_PRESENT, job.kind, 1)


cdef inline void watch_start(Sim* sim, Node* node, Job* job) noexcept nogil:
    job.start = sim.now
    watch_value(sim, node, STARTS, job, sim.now - job.entered)
    watch_kind(sim, node, 0, job, sim.now - job.entered)


cdef inline void watch_end(Sim* sim, Node* node, Job* job) noexcept nogil:
    job.end = sim.now
    watch_value(sim, node, FINISHES, job, job.start - job.entered)
    watch_value(sim, node, RESPONDS, job, sim.now - job.entered)
    watch_kind(sim, node, 1, job, sim.now - job.entered)


cdef inline void watch_exit(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    watch_level(sim, node, IS_PRESENT, job.entry_kind, -1)
    if outcome == RENEGED:
        watch_value(sim, node, GIVES_UP, job, sim.now - job.entered)
    if node.features & LOGGED:
        log_visit(sim, node, job, outcome, sim.now)


cdef void watch_cycle(Sim* sim, Node* node, Job* job) noexcept nogil:
    watch_value(sim, node, CYCLES, job, sim.now - job.born)
    watch_kind(sim, node, 1, job, sim.now - job.born)
    log_passage(sim, node, job, COMPLETED, sim.now)
