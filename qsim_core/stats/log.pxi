# The event log: a row for each visit, gathered until the caller takes them.

cdef struct Visit:
    int64_t replication
    int64_t job
    int32_t kind
    int32_t node
    int32_t unit
    int32_t outcome
    double entry
    double start
    double end
    double exit

cdef struct Log:
    Vector visits
    Vector notes  # of the journal
    double* seen  # the states that the journal last noted; NULL if there is none
    Node* actor   # of the action under way
    Job* acted_on
    bint is_on
    bint muted  # while a run is repeated

VISIT = np.dtype(
    [("replication", "i8"), ("job", "i8")]
    + [(name, "i4") for name in ("kind", "node", "unit", "outcome")]
    + [(name, "f8") for name in ("entry", "start", "end", "exit")]
)


cdef void add_visit(Sim* sim, Visit visit) noexcept nogil:
    if sim.log.muted:
        return
    visit.entry, visit.start = in_units(sim, visit.entry), in_units(sim, visit.start)
    visit.end, visit.exit = in_units(sim, visit.end), in_units(sim, visit.exit)
    (<Visit*>vector_extend(sim, &sim.log.visits, sizeof(Visit)))[0] = visit


cdef void log_visit(Sim* sim, Node* node, Job* job, Outcome outcome, double exit) noexcept nogil:
    note_job(sim, ON_EXIT, node, job, outcome)
    add_visit(sim, Visit(
        sim.rows.filled, full(job).number, job.kind, node.index, full(job).unit, outcome,
        job.entered, full(job).start, full(job).end, exit,
    ))


cdef inline void log_passage(
    Sim* sim, Node* node, Job* job, Outcome outcome, double entry
) noexcept nogil:
    """A visit that ends now and had no service."""
    if node.features & LOGGED:
        note_job(sim, ON_EXIT, node, job, outcome)
        add_visit(sim, Visit(
            sim.rows.filled, full(job).number, job.kind, node.index, -1, outcome,
            entry, NAN, NAN, sim.now,
        ))


cdef void log_unfinished(Sim* sim) noexcept nogil:
    if not sim.log.is_on:
        return
    cdef PoolWalk walk = walk_over(&sim.jobs)
    cdef Job* job = <Job*>next_item(&walk)
    sim.log.muted = False
    while job != NULL:
        if job.node != NULL and job.node.features & LOGGED:
            log_visit(sim, job.node, job, UNFINISHED, NAN)
        job = <Job*>next_item(&walk)


cdef take_visits(Sim* sim):
    visits = np.empty(sim.log.visits.size, VISIT)
    if sim.log.visits.size:
        memcpy(data_of(visits), sim.log.visits.items, sim.log.visits.size * sizeof(Visit))
    sim.log.visits.size = 0
    return visits
