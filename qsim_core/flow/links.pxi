# What links a job to others: resources that it holds, its original or copies, its pack or members.

# An amount of a resource that a job has seized, or a junction that counts the job as inside.
cdef struct Hold:
    Hold* next
    Node* node
    int64_t amount

cdef struct Links:
    Hold* holds
    Job* original       # of a copy
    Value* route        # a copy's way out of its split
    int32_t copies_out  # of an original: those still travelling
    int32_t copies_in   # and those that have joined
    bint copy_lost
    Step* split_at      # of an original: its step when it was split
    bint is_pack
    Job* members        # of a pack, chained through `next`
    Job* pack           # of the last member, and of any other that has links anyway
    Step* first_step    # of a pack or a copy, when it was made
    int32_t first_kind
    Member* membership  # while it waits at a batch machine
    int64_t vertex      # what the job waits on, in the search for deadlocks
    double since


cdef Links* links_of(Sim* sim, Job* job) noexcept nogil:
    if job.links == NULL:
        job.links = <Links*>pool_take(sim, &sim.links)
        memset(job.links, 0, sizeof(Links))
    return job.links


cdef inline bint counts_in_wip(Job* job) noexcept nogil:
    """Whether the job is in the model, itself or as a copy or a pack."""
    return job.window != 0 or job.links != NULL


cdef Hold* hold_on(Sim* sim, Job* job, Node* node) noexcept nogil:
    """The job's hold on a node; a new one has no amount."""
    cdef Links* links = links_of(sim, job)
    cdef Hold* hold = links.holds
    while hold != NULL and hold.node != node:
        hold = hold.next
    if hold == NULL:
        hold = <Hold*>pool_take(sim, &sim.holds)
        hold[0] = Hold(links.holds, node, 0)
        links.holds = hold
    return hold


cdef void drop_holds(Sim* sim, Job* job, NodeSet* only) noexcept nogil:
    """Let go of what the job holds of the nodes in `only`, or of everything if that is NULL."""
    cdef Hold** link
    cdef Hold* hold
    if job.links == NULL:
        return
    link = &job.links.holds
    while link[0] != NULL:
        hold = link[0]
        if only != NULL and not includes(only, hold.node):
            link = &hold.next
            continue
        link[0] = hold.next
        hold.node.type.take_back(sim, hold.node, hold.amount)
        pool_return(&sim.holds, hold)


cdef void leave_with_links(Sim* sim, Job* job) noexcept nogil:
    """A pack takes its members along, and the last copy its original unless a join awaits it."""
    cdef JobList leaving = JobList(NULL, NULL)
    cdef Links* links
    cdef Job* member
    append(&leaving, job)
    while leaving.first != NULL:
        job = pop_first(&leaving)
        links = job.links
        if links == NULL:
            level_add(&sim.wip, sim.now, -1)
            free_job(sim, job)
            continue
        while links.members != NULL:
            member = links.members
            links.members = member.next
            append(&leaving, member)
        if links.original != NULL:
            links.original.links.copy_lost, links.original.entered = True, sim.now
            links.original.links.copies_out -= 1
            if links.original.links.copies_out == 0 and links.original.links.copies_in == 0:
                append(&leaving, links.original)
        elif not links.is_pack:
            level_add(&sim.wip, sim.now, -1)
        free_linked_job(sim, job)
    grant_requests(sim)


cdef void free_linked_job(Sim* sim, Job* job) noexcept nogil:
    drop_holds(sim, job, NULL)
    pool_return(&sim.links, job.links)
    job.links = NULL
    free_job(sim, job)
