# The search for deadlocks: who waits on whom when figures are read. Looking only then costs the
# event loop nothing. Each type of node adds its own waits to the graph.
#
# Vertex i stands for "node i can make room". Where that is not the same as "a job can leave it",
# there is a second vertex for that. Where there is doubt, a vertex can move: so a deadlock that is
# reported is certain.

cdef enum:
    NOT_PLACED = -2


cdef void find_deadlocks(Sim* sim) noexcept nogil:
    cdef RequestQueue* queue = sim.request_queues
    cdef int32_t i
    sim.graph.vertices.size = sim.graph.waits.size = 0
    for i in range(2 * sim.node_count):
        add_vertex(sim, sim.nodes[i % sim.node_count], 1)
    while queue != NULL:
        add_request_queue(sim, queue)
        queue = queue.older
    add_choices(sim)
    unplace_jobs(sim)
    add_pending_moves(sim)
    for i in range(sim.node_count):
        sim.nodes[i].type.add_waits(sim, sim.nodes[i])
    add_seizures(sim)
    find_circles(sim)


cdef int64_t room_vertex(Sim* sim, Node* node, Job* _) noexcept nogil:
    return node.index


cdef inline int64_t exit_vertex(Sim* sim, Node* node) noexcept nogil:
    """The vertex that can move if one of the node's jobs can leave."""
    return node.index + sim.node_count * node.type.exit_is_not_room


cdef int64_t demand_vertex(Sim* sim, Demand* demand) noexcept nogil:
    """A vertex that can move if some request of a node can be granted."""
    cdef int32_t i
    if demand == NULL or demand.amounts_vary:
        return CAN_MOVE
    if demand.case_count == 1:
        return demand.cases[0].choice_vertex
    cdef int64_t vertex = add_vertex(sim, demand.node, 1)
    for i in range(demand.case_count):
        add_wait(sim, vertex, demand.cases[i].choice_vertex, 1, 0)
    return vertex


cdef inline int64_t repair_vertex(Unit* unit) noexcept nogil:
    cdef Request* request = request_for_crew(unit)
    return CAN_MOVE if request == NULL else request.queue.choice_vertex


cdef void add_choices(Sim* sim) noexcept nogil:
    """A request waits on any of its alternatives."""
    cdef RequestQueue* queue = sim.request_queues
    cdef RequestQueue* other
    while queue != NULL:
        queue.choice_vertex = queue.vertex
        if queue.first == queue and queue.alternative != NULL:
            queue.choice_vertex, other = add_vertex(sim, queue.demand.node, 1), queue
            while other != NULL:
                add_wait(sim, queue.choice_vertex, other.vertex, 1, 0)
                other = other.alternative
        queue = queue.older


cdef void add_exit_waits(Sim* sim, Node* node) noexcept nogil:
    """Most nodes make room by themselves, unless a refused job holds up all the others."""
    if node.held_up == NULL or node.features & RENEGES:
        add_wait(sim, node.index, CAN_MOVE, 1, 0)


cdef void add_request_queue(Sim* sim, RequestQueue* queue) noexcept nogil:
    """All of its needs must be met; each lacks what stuck holders keep from it."""
    cdef Node* resource
    cdef Need* need
    cdef int32_t i
    queue.vertex = add_vertex(sim, queue.demand.node, queue.count)
    for i in range(queue.count):
        need, resource = &queue.needs[i], &queue.needs[i].resource.node
        need.vertex = add_vertex(
            sim, resource, need.amount - highest_to_come(resource, need.resource.capacity)
        )
        add_wait(sim, queue.vertex, need.vertex, 1, 0)


cdef void add_holder(
    Sim* sim, Resource* resource, int64_t amount, int64_t holder, double since
) noexcept nogil:
    cdef Need* need = resource.needs
    while need != NULL and holder != CAN_MOVE:
        vertex_at(sim, need.vertex).lacks += amount
        add_wait(sim, need.vertex, holder, amount, since)
        need = need.next


cdef void unplace_jobs(Sim* sim) noexcept nogil:
    cdef PoolWalk walk = walk_over(&sim.links)
    cdef Links* links = <Links*>next_item(&walk)
    while links != NULL:
        links.vertex = NOT_PLACED
        links = <Links*>next_item(&walk)


cdef inline void place_job(Job* job, int64_t vertex, double since) noexcept nogil:
    """Say what a job waits on, if it may hold something."""
    if job.links != NULL and job.links.vertex == NOT_PLACED:
        job.links.vertex, job.links.since = vertex, since


cdef void add_pending_moves(Sim* sim) noexcept nogil:
    cdef PoolWalk walk = walk_over(&sim.moves)
    cdef PendingMove* move = <PendingMove*>next_item(&walk)
    while move != NULL:
        if move.sender != NULL:
            add_pending_move(sim, move)
        move = <PendingMove*>next_item(&walk)


cdef void add_pending_move(Sim* sim, PendingMove* move) noexcept nogil:
    """A refused job waits on any of the nodes that it could enter."""
    cdef Node* sender = move.sender
    cdef int64_t vertex = add_vertex(sim, sender, 1)
    cdef Hop* hop = move.hops
    cdef Node* awaited
    cdef bint has_way
    while hop != NULL:
        if hop.kind == ENTERS:
            has_way = hop.node == move.job.node or has_room(sim, hop.node, hop.job)
            has_way |= overflow_of(hop.node) != NULL
            awaited = refusing_destination(sim, hop) if has_way else hop.node
            add_wait(sim, vertex, CAN_MOVE if awaited == NULL else awaited.index, 1, move.since)
        hop = hop.next
    add_wait(sim, exit_vertex(sim, sender), vertex, 1, move.since)
    place_job(move.job, CAN_MOVE if will_renege(sender, move.job) else vertex, move.since)


cdef inline bint will_renege(Node* node, Job* job) noexcept nogil:
    if not node.features & RENEGES:
        return False
    return full(job).timer >= 0 or queue_of(node).renege_when != NULL


cdef void add_seizures(Sim* sim) noexcept nogil:
    """Each job that has seized something is a holder, and waits on what keeps it."""
    cdef PoolWalk walk = walk_over(&sim.jobs)
    cdef Job* job = <Job*>next_item(&walk) if sim.links.made else NULL
    cdef Hold* hold
    cdef Links* links
    cdef int64_t original
    while job != NULL:
        if job.links != NULL and job.links.original != NULL:
            links, original = whereabouts(sim, job), whereabouts(sim, job.links.original).vertex
            add_wait(sim, original, links.vertex, 1, links.since)
        hold = job.links.holds if job.links != NULL else NULL
        while hold != NULL:
            if hold.node.type == RESOURCE:
                links = whereabouts(sim, job)
                add_holder(sim, <Resource*>hold.node, hold.amount, links.vertex, links.since)
            hold = hold.next
        job = <Job*>next_item(&walk)


cdef Links* whereabouts(Sim* sim, Job* job) noexcept nogil:
    """The links that say what the job waits on: its own, or those of the pack that it is in."""
    while job.links.pack != NULL:
        job = job.links.pack
    cdef Node* node = job.node
    if job.links.vertex != NOT_PLACED:
        return job.links
    if job.links.copies_out:
        place_job(job, add_vertex(sim, NULL, 1), job.entered)  # waits on any of its copies
    elif node == NULL or node.type.job_waits_on == NULL or will_renege(node, job):
        place_job(job, CAN_MOVE, 0)
    else:
        place_job(job, node.type.job_waits_on(sim, node, job), job.entered)
    return job.links
