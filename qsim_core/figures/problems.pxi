# The problems that a run reports beside its figures.

cdef extern from *:
    const double SATURATED_SHARE "0.98"

cdef enum:
    UNFINISHED_ONE_IN = 10


cdef void note_problems(Sim* sim) noexcept nogil:
    """A node has at most one kind of its own: a source loses jobs, a station is saturated."""
    cdef Node* node
    cdef int32_t i
    for i in range(sim.node_count):
        node = sim.nodes[i]
        if node.type == SOURCE:
            sim.rows.troubled[i] += (<Source*>node).lost > 0
        elif node.waiting:
            sim.rows.troubled[i] += is_saturated(sim, node)
    sim.rows.troubled[sim.node_count] += sim.has_sinks and is_unfinished(sim)
    if sim.refused or sim.claims or sim.holds.made:  # a claim lapses while no unit is up
        find_deadlocks(sim)


cdef bint is_saturated(Sim* sim, Node* node) noexcept nogil:
    if node.type == FLEET:
        return fleet_utilization(sim, <Fleet*>node) >= SATURATED_SHARE
    cdef Books books = books_now(sim, <Server*>node)
    cdef double busy = books.working + books.blocked
    cdef double up = unit_time(sim, <Server*>node, &books) - books.down
    return busy > 0 and busy >= SATURATED_SHARE * up


cdef bint is_unfinished(Sim* sim) noexcept nogil:
    cdef Walk walk = walk_over(&sim.jobs)
    cdef int64_t inside = 0
    cdef Job* job
    if sim.wip.value * UNFINISHED_ONE_IN <= sim.entered:
        return False
    job = <Job*>walk_on(&walk)
    while job != NULL:
        inside += job.window == sim.window
        job = <Job*>walk_on(&walk)
    return inside * UNFINISHED_ONE_IN > sim.entered
