# Seize and release: resources that a job keeps from node to node.

cdef struct Seize:
    Node node
    Claimant* claimant
    int64_t claiming
    Intake waits

cdef struct Release:
    Node node
    NodeSet resources


cdef bint seizes_at_once(Sim* sim, Seize* seize, Job* job) noexcept nogil:
    """Not while a job that has its resources is still here: that one keeps its place."""
    if seize.node.present > seize.claiming:
        return False
    return fits(sim, seize.claimant, INFINITY if job == NULL else job.rank, INT64_MAX)


cdef void enter_seize(Sim* sim, Seize* seize, Job* job) noexcept nogil:
    take_in(sim, &seize.node, job)
    seize.claiming += 1
    job.claim = make_claim(sim, seize.claimant, job.rank, take_number(sim), job)
    meet_claims(sim)


cdef void grant_seizure(Sim* sim, Seize* seize) noexcept nogil:
    cdef Claimant* claimant = seize.claimant
    cdef Job* job = <Job*>claimant.claims.first.item
    cdef int32_t i
    withdraw_claim(sim, claimant, job.claim)
    seize.claiming -= 1
    take_needs(sim, claimant)
    for i in range(claimant.count):
        hold_on(sim, job, &claimant.needs[i].resource.node).amount += claimant.needs[i].amount
    observe(sim, &seize.waits, sim.now - job.entered)
    if seize.node.features & WATCHED:
        watch_start(sim, &seize.node, job)
        watch_end(sim, &seize.node, job)
    send_out(sim, &seize.node, job)


cdef void enter_release(Sim* sim, Release* release, Job* job) noexcept nogil:
    """A copy also returns what its original holds, and a pack what its members hold."""
    cdef Job* holder = job
    while holder != NULL:
        drop_holds(sim, holder, &release.resources)
        holder = holder.ties.original if holder.ties != NULL else NULL
    holder = next_inside(job, job)
    while holder != NULL:
        drop_holds(sim, holder, &release.resources)
        holder = next_inside(job, holder)
    meet_claims(sim)
    pass_through(sim, &release.node, job)


cdef Job* next_inside(Job* pack, Job* job) noexcept nogil:
    """The job after `job` in a walk over everything in `pack`, packs within packs too."""
    if job.ties != NULL and job.ties.members != NULL:
        return job.ties.members
    while job != pack and job.next == NULL:
        job = job.ties.pack
    return NULL if job == pack else job.next
