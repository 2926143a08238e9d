# Observers: how a node that is OBSERVED feeds the measures, the figures per kind and the log.

# What an observer is told of.
cpdef enum Moment:
    STARTS       # the wait
    FINISHES     # the wait, told at the end of service
    GIVES_UP     # the time waited
    RESPONDS     # the time from entry to the end of service
    CYCLES       # the time from birth to a sink
    ENTERS_NODE  # the observer's own value, after `set` and `on_enter`
    IS_WAITING   # a change of that count
    IS_PRESENT
    MOMENT_COUNT

# How a visit ended.
cpdef enum Outcome:
    COMPLETED
    RENEGED
    BALKED
    OVERFLOWED
    LOST
    JOCKEYED
    UNFINISHED
    EJECTED
    PUSHED_OUT

OUTCOMES = member_names("Outcome")

cdef struct Observer:
    Observer* next
    int32_t kind  # of the jobs that count; -1 for all
    Value* value  # at ENTERS_NODE
    Tally* tally
    Parts* parts  # in place of `tally`
    Gauge* gauge


cdef inline void tell(
    Sim* sim, Observer* observer, Job* job, double came, double value
) noexcept nogil:
    """`came` is when the job came to the node."""
    if observer.parts == NULL:
        observe(sim, observer.tally.buffer, value)
    else:
        observe_part(sim, observer.parts, job, came, value)


cdef inline void observe_value(
    Sim* sim, Node* node, Moment moment, Job* job, double came, double value
) noexcept nogil:
    cdef Observer* observer = node.observers[<int>moment]
    while observer != NULL:
        if observer.kind < 0 or observer.kind == job.kind:
            tell(sim, observer, job, came, value)
        observer = observer.next


cdef inline void observe_by_kind(
    Sim* sim, Node* node, int which, Job* job, double value
) noexcept nogil:
    if node.by_kind != NULL and node.by_kind[2 * job.kind + which] != NULL:
        observe(sim, node.by_kind[2 * job.kind + which].buffer, value)


cdef inline void observe_level(
    Sim* sim, Node* node, Moment moment, int32_t kind, int change
) noexcept nogil:
    cdef Observer* observer = node.observers[<int>moment]
    while observer != NULL:
        if observer.kind < 0 or observer.kind == kind:
            gauge_add(sim, observer.gauge, change)
        observer = observer.next


cdef inline void observe_entry(Sim* sim, Node* node, Job* job) noexcept nogil:
    full(job).entry_kind, full(job).unit, full(job).start, full(job).end = job.kind, -1, NAN, NAN
    if node.observers[<int>IS_PRESENT] != NULL:
        observe_level(sim, node, IS_PRESENT, job.kind, 1)
        if rarely(sim.log.seen != NULL):
            note_job(sim, ON_ENTRY, node, job, 0)


cdef inline void observe_start(Sim* sim, Node* node, Job* job) noexcept nogil:
    full(job).start = sim.now
    if node.observers[<int>STARTS] != NULL:
        observe_value(sim, node, STARTS, job, job.entered, sim.now - job.entered)
        if rarely(sim.log.seen != NULL):
            note_job(sim, ON_START, node, job, full(job).unit)
    observe_by_kind(sim, node, 0, job, sim.now - job.entered)


cdef inline void observe_end(Sim* sim, Node* node, Job* job) noexcept nogil:
    full(job).end = sim.now
    observe_value(sim, node, FINISHES, job, job.entered, full(job).start - job.entered)
    if node.observers[<int>RESPONDS] != NULL:
        observe_value(sim, node, RESPONDS, job, job.entered, sim.now - job.entered)
        if rarely(sim.log.seen != NULL):
            note_job(sim, ON_END, node, job, full(job).unit)
    observe_by_kind(sim, node, 1, job, sim.now - job.entered)


cdef inline void observe_exit(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    observe_level(sim, node, IS_PRESENT, full(job).entry_kind, -1)
    if outcome == RENEGED:
        observe_value(sim, node, GIVES_UP, job, job.entered, sim.now - job.entered)
    if node.features & LOGGED:
        log_visit(sim, node, job, outcome, sim.now)


cdef void observe_wait(Sim* sim, Node* node, Job* job, double wait) noexcept nogil:
    """The end of a wait that no service follows."""
    observe_value(sim, node, STARTS, job, sim.now - wait, wait)
    observe_value(sim, node, FINISHES, job, sim.now - wait, wait)


cdef void observe_passage(Sim* sim, Node* node, Job* job) noexcept nogil:
    observe_wait(sim, node, job, 0)
    log_passage(sim, node, job, COMPLETED, sim.now)


cdef void observe_cycle(Sim* sim, Node* node, Job* job) noexcept nogil:
    observe_value(sim, node, CYCLES, job, sim.now, sim.now - job.born)
    observe_by_kind(sim, node, 1, job, sim.now - job.born)
    log_passage(sim, node, job, COMPLETED, sim.now)
