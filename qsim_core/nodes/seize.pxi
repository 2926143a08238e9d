# Seize and release: resources that a job keeps from node to node.

# Its jobs wait as requests. Only a discipline or patience puts them in the queue too.
cdef struct Seize:
    Node node
    Queue queue
    int64_t requesting

cdef struct Release:
    Node node
    NodeSet resources


cdef int read_seize(Reader reader, Node* node, dict row) except -1:
    read_queue(reader, node, row)
    node.demand = read_demand(reader, node, row, False)
    node.demand.grant = grant_seizure
    if node.features & LIMITED:
        node.features |= ROOM_DEPENDS_ON_JOB | LOOKS_AHEAD
    return 0


cdef void reset_seize(Sim* sim, Node* node) noexcept nogil:
    (<Seize*>node).requesting = 0


cdef bint seize_has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A job that gets its needs at once takes no place, unless an earlier one is still here."""
    if node.present < node.places:
        return True
    return node.present == (<Seize*>node).requesting and would_fit(sim, node.demand, job)


cdef void enter_seize(Sim* sim, Node* node, Job* job) noexcept nogil:
    take_in(sim, node, job)
    (<Seize*>node).requesting += 1
    if node.features & RANKED:
        join_queue(sim, node, job)
    full(job).request = make_request(sim, full(job).needs, full(job).rank, next_sequence(sim), job)
    grant_requests(sim)


cdef void stop_requesting(Sim* sim, Node* node, Job* job, bint has_turn) noexcept nogil:
    withdraw_request(sim, full(job).request)
    (<Seize*>node).requesting -= 1
    if node.features & RANKED:
        leave_queue(sim, node, job, has_turn, RANKED | RENEGES)
    if node.features & WATCHED:
        note_count(sim, node, job, -1)


cdef void grant_seizure(Sim* sim, RequestQueue* queue) noexcept nogil:
    """Among equal requests the discipline says who goes on."""
    cdef Node* node = queue.demand.node
    cdef Job* job = <Job*>queue.requests.first.item
    cdef bint may_trade = node.features & RANKED and not queue.demand.chooses
    cdef Job* first = best_in_queue(sim, node, NULL, job) if may_trade else job
    cdef int32_t i
    if first != job:
        trade_requests(first, job)
        job = first
    stop_requesting(sim, node, job, True)
    take_needs(sim, queue)
    take_choice(sim, queue, job)
    for i in range(queue.count):
        hold_on(sim, job, &queue.needs[i].resource.node).amount += queue.needs[i].amount
    observe(sim, &queue_of(node).waits, sim.now - job.entered)
    if node.features & OBSERVED:
        observe_start(sim, node, job)
        observe_end(sim, node, job)
    send_out(sim, node, job)


cdef void give_up_at_seize(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    stop_requesting(sim, node, job, False)
    let_go(sim, node, job, outcome)
    offer_room(sim, node)
    grant_requests(sim)


cdef void add_seize_waits(Sim* sim, Node* node) noexcept nogil:
    if (<Seize*>node).requesting and node.features & RENEGES:
        add_wait(sim, node.index, CAN_MOVE, 1, 0)
    elif (<Seize*>node).requesting or not node.present:
        add_wait(sim, node.index, demand_vertex(sim, node.demand), 1, 0)


cdef int64_t needs_vertex(Sim* sim, Node* node, Job* job) noexcept nogil:
    return full(job).needs.choice_vertex


cdef int read_release(Reader reader, Node* node, dict row) except -1:
    (<Release*>node).resources.count = EVERY_RESOURCE
    if "resources" in row:
        read_node_set(reader, &(<Release*>node).resources, row.pop("resources"), RESOURCE)
    return 0


cdef void enter_release(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A copy also returns what its original holds, and a pack what its members hold."""
    cdef NodeSet* resources = &(<Release*>node).resources
    cdef Job* holder = job
    while holder != NULL:
        drop_holds(sim, holder, resources)
        holder = holder.links.original if holder.links != NULL else NULL
    holder = next_inside(job, job)
    while holder != NULL:
        drop_holds(sim, holder, resources)
        holder = next_inside(job, holder)
    grant_requests(sim)
    pass_through(sim, node, job)


cdef Job* next_inside(Job* pack, Job* job) noexcept nogil:
    """The job after `job` in a walk over everything in `pack`, packs within packs too."""
    if job.links != NULL and job.links.members != NULL:
        return job.links.members
    while job != pack and job.next == NULL:
        job = job.links.pack
    return NULL if job == pack else job.next


cdef Seize a_seize
cdef NodeType* SEIZE = node_type("seize", &a_seize, sizeof(Seize), NEEDS | ALL_WAIT)
SEIZE.has_queue, SEIZE.read, SEIZE.reset = True, read_seize, reset_seize
SEIZE.has_room, SEIZE.enter, SEIZE.give_up = seize_has_room, enter_seize, give_up_at_seize
SEIZE.add_waits, SEIZE.job_waits_on = add_seize_waits, needs_vertex
level_figures(SEIZE, "queue", &a_seize.node.level)
counter(SEIZE, "reneged", &a_seize.queue.reneged)
tally(SEIZE, "wait", &a_seize.queue.waits)

cdef NodeType* RELEASE = node_type("release", NULL, sizeof(Release), FULL_JOBS)
RELEASE.read, RELEASE.enter = read_release, enter_release
