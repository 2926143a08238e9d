# Combine and separate. A pack is a job of its own; its members alone count in `wip`.

# One entry of `parts`: the jobs of one kind that go into a pack.
cdef struct Component:
    int64_t wanted
    int64_t waiting
    int64_t packed  # into the pack being made
    JobList jobs

cdef struct Combine:
    Node node
    int32_t count
    Component* components
    int32_t* by_kind   # positions among those, or -1; NULL if any job will do
    int64_t lacking    # jobs for the next pack
    int64_t unpacked
    Value* timeout
    int32_t timer
    Assignment* kind   # of a pack


cdef int read_combine(Reader reader, Node* node, dict row) except -1:
    """Each of `parts` is (kind, number); a single one of no kind takes any job."""
    cdef Combine* combine = <Combine*>node
    cdef int32_t i, kinds = reader.sim.kind_count
    parts = tuple(row.pop("parts"))
    combine.count = whole(len(parts), 1, 1000000)
    combine.components = <Component*>reserve(reader, combine.count, sizeof(Component))
    if combine.count > 1 or parts[0][0] is not None:
        combine.by_kind = <int32_t*>reserve(reader, kinds, sizeof(int32_t))
        memset(combine.by_kind, -1, kinds * sizeof(int32_t))
    for i in range(combine.count):
        kind, wanted = parts[i]
        combine.components[i].wanted = (
            INT64_MAX >> 20 if wanted == INFINITY else whole(wanted, 1, MOST_ITEMS)
        )
        if combine.by_kind != NULL:
            combine.by_kind[whole(kind, 0, kinds - 1)] = i
    combine.timeout = number_if_any(reader, row.pop("timeout", None))
    combine.kind = read_assignments(reader, row.pop("kind", ()), True)
    read_places(reader, node, row)
    if node.features & LIMITED:
        node.features |= ROOM_DEPENDS_ON_JOB | LOOKS_AHEAD
    return 0


cdef void reset_combine(Sim* sim, Node* node) noexcept nogil:
    cdef Combine* combine = <Combine*>node
    cdef int32_t i
    combine.lacking = combine.unpacked = 0
    combine.timer = new_timer(sim, WORK_ENDS, make_pack, combine)
    for i in range(combine.count):
        combine.components[i].waiting, combine.components[i].jobs.first = 0, NULL
        combine.lacking += combine.components[i].wanted


cdef Component* component_for(Sim* sim, Combine* combine, Job* job) noexcept nogil:
    if combine.by_kind == NULL:
        return combine.components
    if combine.by_kind[job.kind] < 0:
        abort_run(sim, NOT_A_PART, &combine.node, sim.kinds[job.kind].label)
    return &combine.components[combine.by_kind[job.kind]]


cdef bint combine_has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A job that completes a pack takes no place, unless an earlier pack is still here."""
    cdef Combine* combine = <Combine*>node
    if node.present < node.places:
        return True
    if combine.lacking > 1 or node.present > combine.unpacked:
        return False
    if job == NULL:
        return True
    cdef Component* component = component_for(sim, combine, job)
    return component.waiting < component.wanted


cdef void enter_combine(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Combine* combine = <Combine*>node
    cdef Component* component = component_for(sim, combine, job)
    take_in(sim, node, job)
    full(job).age = next_sequence(sim)
    if combine.timeout != NULL:
        full(job).due = after(sim, evaluate(sim, combine.timeout, node, job), node, NULL)
    append(&component.jobs, job)
    component.waiting += 1
    combine.unpacked += 1
    combine.lacking -= component.waiting <= component.wanted
    if combine.lacking == 0:
        make_pack(sim, combine, combine.timer)
        return
    if combine.unpacked == 1:
        await_timeout(sim, combine)
    if combine.lacking == 1:
        offer_room(sim, node)


cdef Component* entered_first(Combine* combine, bint for_pack) noexcept nogil:
    """The component whose first job came first; `for_pack` only among those that the pack lacks."""
    cdef Component* best = NULL
    cdef Component* each
    cdef int32_t i
    for i in range(combine.count):
        each = &combine.components[i]
        if each.jobs.first != NULL and (each.packed < each.wanted or not for_pack):
            if best == NULL or full(each.jobs.first).age < full(best.jobs.first).age:
                best = each
    return best


cdef void await_timeout(Sim* sim, Combine* combine) noexcept nogil:
    if combine.timeout == NULL:
        return
    cdef Component* first = entered_first(combine, False)
    if first == NULL or isinf(full(first.jobs.first).due):
        cancel(sim, WORK_ENDS, combine.timer)
    else:
        set_work_timer(sim, combine.timer, max(full(first.jobs.first).due, sim.now), LATE)


cdef void make_pack(Sim* sim, void* target, int32_t _) noexcept nogil:
    """Pack what is there, in the order of entry, and no more of a kind than is wanted."""
    cdef Combine* combine = <Combine*>target
    cdef JobList members = JobList(NULL, NULL)
    cdef Job* oldest = NULL
    cdef Job* job
    cdef int32_t i
    for i in range(combine.count):
        combine.components[i].packed = 0
    cdef Component* component = entered_first(combine, True)
    while component != NULL:
        job = pop_first(&component.jobs)
        append(&members, job)
        component.waiting, component.packed = component.waiting - 1, component.packed + 1
        combine.unpacked -= 1
        if oldest == NULL or job.born < oldest.born:
            oldest = job
        component = entered_first(combine, True)
    combine.lacking = 0
    for i in range(combine.count):
        combine.lacking += max(combine.components[i].wanted - combine.components[i].waiting, 0)
    cdef Job* pack = clone(sim, &sim.jobs, oldest)
    cdef Links* links = links_of(sim, pack)
    sim.jobs_made, sim.first_pack = sim.jobs_made + 1, min(sim.first_pack, sim.now)
    full(pack).number, pack.entered = sim.jobs_made, oldest.entered
    links.is_pack, links.members, job = True, members.first, members.first
    while job != NULL:
        if job.links != NULL or job.next == NULL:
            links_of(sim, job).pack = pack
        full(job).start = full(job).end = sim.now
        job = job.next
    assign(sim, combine.kind, &combine.node, pack)
    links.first_step, links.first_kind = full(pack).step, pack.kind
    await_timeout(sim, combine)
    send_out(sim, &combine.node, pack)


cdef void leave_combine(Sim* sim, Node* node, Unit* _, Job* pack, Node* destination) noexcept nogil:
    cdef Job* member = pack.links.members
    while member != NULL:
        let_go(sim, node, member, COMPLETED)
        member = member.next
    deliver_to(sim, destination, pack)


cdef void add_combine_waits(Sim* sim, Node* node) noexcept nogil:
    if is_set(sim, WORK_ENDS, (<Combine*>node).timer):
        add_wait(sim, node.index, CAN_MOVE, 1, 0)


cdef void enter_separate(Sim* sim, Node* node, Job* pack) noexcept nogil:
    """A job that is no pack just passes. What a pack itself has seized is returned."""
    cdef Job* member
    if pack.links == NULL or not pack.links.is_pack:
        let_out(sim, node, pack)
        return
    while pack.links.members != NULL:
        member = pack.links.members
        pack.links.members = member.next
        if member.links != NULL:
            member.links.pack = NULL
        follow_steps(sim, member, full(member).step, pack)
        let_out(sim, node, member)
    free_linked_job(sim, pack)
    grant_requests(sim)


cdef Combine a_combine
cdef NodeType* COMBINE = node_type("combine", &a_combine, sizeof(Combine), ALL_WAIT | FULL_JOBS)
COMBINE.read, COMBINE.reset, COMBINE.add_waits = read_combine, reset_combine, add_combine_waits
COMBINE.has_room, COMBINE.enter, COMBINE.leave = combine_has_room, enter_combine, leave_combine
level_figures(COMBINE, "queue", &a_combine.node.level)

cdef NodeType* SEPARATE = node_type("separate", NULL, sizeof(Node), FULL_JOBS)
SEPARATE.sets_on_exit, SEPARATE.enter = True, enter_separate
