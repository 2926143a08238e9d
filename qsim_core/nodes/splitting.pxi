# Split and join. The original waits nowhere while its copies travel, and alone counts in `wip`.
# It has `entered` when the number of its travelling copies last changed.

cdef struct Split:
    Node node
    int32_t count
    Value** routes


cdef void enter_split(Sim* sim, Split* split, Job* job) noexcept nogil:
    cdef Ties* ties = ties_of(sim, job)
    cdef Job* copy
    cdef int32_t i
    ties.copies_out, ties.copies_in, ties.copy_lost = split.count, 0, False
    job.entered = sim.now
    for i in range(split.count):
        copy = clone(sim, job)
        ties = ties_of(sim, copy)
        ties.original, ties.route = job, split.routes[i]
        pass_through(sim, &split.node, copy)


cdef void enter_join(Sim* sim, Node* join, Job* job) noexcept nogil:
    """A job that was never split has nothing to wait for."""
    cdef Job* original = job.ties.original if job.ties != NULL else NULL
    cdef Hold* hold
    if original == NULL:
        assign(sim, join.changes, join, job)
        pass_through(sim, join, job)
        return
    hold = job.ties.holds
    while hold != NULL:
        if hold.node.type == RESOURCE:
            hold_on(sim, original, hold.node).amount += hold.amount
            hold.amount = 0
        hold = hold.next
    dissolve(sim, job)
    meet_claims(sim)
    original.ties.copies_out -= 1
    original.ties.copies_in += 1
    original.entered = sim.now
    if original.ties.copies_out == 0 and not original.ties.copy_lost:
        assign(sim, join.changes, join, original)
        pass_through(sim, join, original)
