# Jobs, and what ties them to resources, rooms and each other.

from libc.math cimport INFINITY, NAN, floor, isinf, isnan, sqrt
from libc.string cimport memcpy, memset

from qsim_core.level cimport Level, level_add, level_area, level_max, level_set
from qsim_core.ordered cimport Entry, Ordered, ordered_add, ordered_clear, ordered_remove, precedes

cdef struct Job:
    # A plain queueing network touches only the first cache line.
    Job* next
    double born
    double entered     # into its present node
    double service     # the time drawn there
    Node* node         # where it is counted as present, or NULL
    Ties* ties         # NULL for most jobs
    int32_t kind
    int32_t window     # the statistics window in which it entered the model; 0 outside it
    double priority

    Step* step         # on its kind's route; NULL before the first
    Node* prepared     # a node whose `set` and rank it has taken ahead of entering
    int64_t number
    double start       # of its first service here, or nan; this and the next two are for watchers
    double end
    int32_t unit
    int32_t entry_kind
    int32_t timer      # its patience; -1 if none
    double due         # when a node that keeps no timer for it wants it to move
    double left        # service still to do after a pre-emption; nan before its first start
    Entry* place       # in a ranked waiting line
    Entry* claim
    double rank        # of its claim: the highest priority among the node's needs
    int64_t age        # of its claim
    # The model's attributes follow; nan stands for one that the job lacks.

# Some of a resource that a job has seized, or a junction that counts it as inside.
cdef struct Hold:
    Hold* next
    Node* node
    int64_t amount

cdef struct Ties:
    Hold* holds
    Job* original       # of a copy
    Value* route        # a copy's way out of its split
    int32_t copies_out  # of an original
    int32_t copies_in
    bint copy_lost
    bint is_pack
    Job* members        # of a pack, chained through `next`
    Job* pack           # of a member
    int64_t vertex      # what the job waits on, in the search for deadlocks
    double since

cdef struct JobList:
    Job* first
    Job* last


cdef inline void append(JobList* jobs, Job* job) noexcept nogil:
    job.next = NULL
    if jobs.first == NULL:
        jobs.first = job
    else:
        jobs.last.next = job
    jobs.last = job


cdef inline Job* pop_first(JobList* jobs) noexcept nogil:
    cdef Job* job = jobs.first
    jobs.first = job.next
    return job


cdef inline double* attributes_of(Job* job) noexcept nogil:
    return <double*>(job + 1)


cdef inline Job* new_job(Sim* sim, int32_t kind, double priority) noexcept nogil:
    cdef Job* job = <Job*>pool_take(sim, &sim.jobs)
    job.node, job.ties, job.kind, job.window, job.priority = NULL, NULL, kind, 0, priority
    if sim.detailed:
        detail_job(sim, job)
    return job


cdef void detail_job(Sim* sim, Job* job) noexcept nogil:
    cdef int32_t slot
    sim.jobs_made += 1
    job.step, job.prepared, job.number, job.rank = NULL, NULL, sim.jobs_made, 0
    for slot in range(sim.attribute_count):
        attributes_of(job)[slot] = NAN


cdef inline void free_job(Sim* sim, Job* job) noexcept nogil:
    job.window = 0
    pool_return(&sim.jobs, job)


cdef void copy_labels(Sim* sim, Job* job, Job* model) noexcept nogil:
    job.kind, job.priority, job.step = model.kind, model.priority, model.step
    job.prepared, job.rank = model.prepared, model.rank
    memcpy(attributes_of(job), attributes_of(model), sim.attribute_count * sizeof(double))


cdef Job* clone(Sim* sim, Job* model) noexcept nogil:
    """A job with the same birth, number and labels, and no part yet in `wip`."""
    cdef Job* job = <Job*>pool_take(sim, &sim.jobs)
    job.born, job.number, job.node, job.ties, job.window = model.born, model.number, NULL, NULL, 0
    copy_labels(sim, job, model)
    return job


cdef Ties* ties_of(Sim* sim, Job* job) noexcept nogil:
    if job.ties == NULL:
        job.ties = <Ties*>pool_take(sim, &sim.ties)
        memset(job.ties, 0, sizeof(Ties))
    return job.ties


cdef Hold* hold_on(Sim* sim, Job* job, Node* node) noexcept nogil:
    """The job's hold on a node; a new one has no amount."""
    cdef Ties* ties = ties_of(sim, job)
    cdef Hold* hold = ties.holds
    while hold != NULL and hold.node != node:
        hold = hold.next
    if hold == NULL:
        hold = <Hold*>pool_take(sim, &sim.holds)
        hold[0] = Hold(ties.holds, node, 0)
        ties.holds = hold
    return hold


cdef void drop_holds(Sim* sim, Job* job, NodeSet* only) noexcept nogil:
    """Let go of what the job holds of the nodes in `only`, or of everything if that is NULL."""
    cdef Hold** link
    cdef Hold* hold
    if job.ties == NULL:
        return
    link = &job.ties.holds
    while link[0] != NULL:
        hold = link[0]
        if only != NULL and not includes(only, hold.node):
            link = &hold.next
            continue
        link[0] = hold.next
        if hold.node.type == RESOURCE:
            use_resource(sim, <Resource*>hold.node, -hold.amount)
        else:
            count_inside(sim, hold.node, -1)
        pool_return(&sim.holds, hold)


cdef inline void enter_model(Sim* sim, Job* job) noexcept nogil:
    job.window = sim.window
    sim.entered += 1
    level_add(&sim.wip, sim.now, 1)


cdef inline void leave_model(Sim* sim, Job* job) noexcept nogil:
    if rarely(job.ties != NULL):
        leave_with_ties(sim, job)
    else:
        level_add(&sim.wip, sim.now, -1)
        free_job(sim, job)


cdef void leave_with_ties(Sim* sim, Job* job) noexcept nogil:
    """A pack takes its members along, and the last copy its original unless a join awaits it."""
    cdef JobList leaving = JobList(NULL, NULL)
    cdef Ties* ties
    cdef Job* member
    append(&leaving, job)
    while leaving.first != NULL:
        job = pop_first(&leaving)
        ties = ties_of(sim, job)
        while ties.members != NULL:
            member = ties.members
            ties.members = member.next
            append(&leaving, member)
        if ties.original != NULL:
            ties.original.ties.copy_lost, ties.original.entered = True, sim.now
            ties.original.ties.copies_out -= 1
            if ties.original.ties.copies_out == 0 and ties.original.ties.copies_in == 0:
                append(&leaving, ties.original)
        elif not ties.is_pack:
            level_add(&sim.wip, sim.now, -1)
        dissolve(sim, job)
    meet_claims(sim)


cdef void dissolve(Sim* sim, Job* job) noexcept nogil:
    drop_holds(sim, job, NULL)
    pool_return(&sim.ties, job.ties)
    job.ties = NULL
    free_job(sim, job)


cdef Entry* add_entry(
    Sim* sim, Ordered* ordered, double key, int64_t order, void* item
) noexcept nogil:
    cdef Entry* entry = <Entry*>pool_take(sim, &sim.entries)
    enlist(ordered, entry, key, order, item)
    return entry


cdef void remove_entry(Sim* sim, Ordered* ordered, Entry* entry) noexcept nogil:
    delist(ordered, entry)
    pool_return(&sim.entries, entry)


cdef void enlist(
    Ordered* ordered, Entry* entry, double key, int64_t order, void* item
) noexcept nogil:
    entry.key, entry.order, entry.item = key, order, item
    ordered_add(ordered, entry)


cdef void delist(Ordered* ordered, Entry* entry) noexcept nogil:
    ordered_remove(ordered, entry)
