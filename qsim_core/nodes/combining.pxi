# Combine and separate. A pack is a job of its own; its members alone count in `wip`.

cdef struct Part:
    int64_t wanted
    int64_t waiting
    int64_t packed  # into the pack being made
    JobList jobs

cdef struct Combine:
    Node node
    int32_t part_count
    Part* parts
    int32_t* part_of   # by kind, -1 for a kind that is no part; NULL if any job will do
    int64_t lacking    # jobs for the next pack
    int64_t unpacked
    Value* timeout
    int32_t timer
    Assignment* pack_labels


cdef void reset_combine(Sim* sim, Combine* combine) noexcept nogil:
    cdef int32_t i
    combine.lacking = combine.unpacked = 0
    combine.timer = new_timer(sim, WORK_ENDS, TIMEOUT, combine)
    for i in range(combine.part_count):
        combine.parts[i].waiting, combine.parts[i].jobs.first = 0, NULL
        combine.lacking += combine.parts[i].wanted


cdef Part* part_for(Sim* sim, Combine* combine, Job* job) noexcept nogil:
    if combine.part_of == NULL:
        return combine.parts
    if combine.part_of[job.kind] < 0:
        fail(sim, NOT_A_PART, &combine.node, sim.kinds[job.kind].label)
    return &combine.parts[combine.part_of[job.kind]]


cdef bint completes_pack(Sim* sim, Combine* combine, Job* job) noexcept nogil:
    """Such a job needs no waiting place, unless an earlier pack is still here."""
    if combine.lacking > 1 or combine.node.present > combine.unpacked:
        return False
    if job == NULL:
        return True
    cdef Part* part = part_for(sim, combine, job)
    return part.waiting < part.wanted


cdef void enter_combine(Sim* sim, Combine* combine, Job* job) noexcept nogil:
    cdef Part* part = part_for(sim, combine, job)
    take_in(sim, &combine.node, job)
    job.age = take_number(sim)
    if combine.timeout != NULL:
        job.due = after(sim, evaluate(sim, combine.timeout, &combine.node, job), job.node, NULL)
    append(&part.jobs, job)
    part.waiting += 1
    combine.unpacked += 1
    combine.lacking -= part.waiting <= part.wanted
    if combine.lacking == 0:
        make_pack(sim, combine)
        return
    if combine.unpacked == 1:
        await_timeout(sim, combine)
    if combine.lacking == 1:
        offer_room(sim, &combine.node)


cdef Part* part_entered_first(Combine* combine, bint for_pack) noexcept nogil:
    """The part whose first job came first; `for_pack` only among those that the pack lacks."""
    cdef Part* best = NULL
    cdef Part* part
    cdef int32_t i
    for i in range(combine.part_count):
        part = &combine.parts[i]
        if part.jobs.first != NULL and (part.packed < part.wanted or not for_pack):
            if best == NULL or part.jobs.first.age < best.jobs.first.age:
                best = part
    return best


cdef void await_timeout(Sim* sim, Combine* combine) noexcept nogil:
    if combine.timeout == NULL:
        return
    cdef Part* part = part_entered_first(combine, False)
    if part == NULL:
        cancel(sim, WORK_ENDS, combine.timer)
    else:
        set_work_timer(sim, combine.timer, max(part.jobs.first.due, sim.now), PATIENCE)


cdef void make_pack(Sim* sim, Combine* combine) noexcept nogil:
    """Of what is there, in the order of entry, and no more of a part than is wanted."""
    cdef JobList members = JobList(NULL, NULL)
    cdef Job* oldest = NULL
    cdef Job* job
    cdef int32_t i
    for i in range(combine.part_count):
        combine.parts[i].packed = 0
    cdef Part* part = part_entered_first(combine, True)
    while part != NULL:
        job = pop_first(&part.jobs)
        append(&members, job)
        part.waiting, part.packed = part.waiting - 1, part.packed + 1
        combine.unpacked -= 1
        if oldest == NULL or job.born < oldest.born:
            oldest = job
        part = part_entered_first(combine, True)
    combine.lacking = 0
    for i in range(combine.part_count):
        combine.lacking += max(combine.parts[i].wanted - combine.parts[i].waiting, 0)
    cdef Job* pack = clone(sim, oldest)
    cdef Ties* ties = ties_of(sim, pack)
    sim.jobs_made += 1
    pack.number, ties.is_pack, ties.members = sim.jobs_made, True, members.first
    job = members.first
    while job != NULL:
        ties_of(sim, job).pack = pack
        job.start = job.end = sim.now
        job = job.next
    assign(sim, combine.pack_labels, &combine.node, pack)
    await_timeout(sim, combine)
    send_out(sim, &combine.node, pack)


cdef void leave_combine(Sim* sim, Combine* combine, Job* pack) noexcept nogil:
    cdef Job* member = pack.ties.members
    while member != NULL:
        let_go(sim, &combine.node, member)
        member = member.next


cdef void enter_separate(Sim* sim, Node* separate, Job* pack) noexcept nogil:
    """A job that is no pack passes. What a pack itself has seized is returned."""
    cdef Job* member
    if pack.ties == NULL or not pack.ties.is_pack:
        assign(sim, separate.changes, separate, pack)
        pass_through(sim, separate, pack)
        return
    while pack.ties.members != NULL:
        member = pack.ties.members
        pack.ties.members, member.ties.pack = member.next, NULL
        assign(sim, separate.changes, separate, member)
        pass_through(sim, separate, member)
    dissolve(sim, pack)
    meet_claims(sim)
