# Who waits on whom when figures are read. Looking only then costs the event loop nothing.
#
# Vertex i stands for "node i can make room". For servers and belts that is not the same as "a job
# can leave it", which has a second vertex. Where there is doubt, a vertex can move: a deadlock
# that is reported is certain.

cdef enum:
    NOT_PLACED = -2


cdef void find_deadlocks(Sim* sim) noexcept nogil:
    cdef Claimant* claimant = sim.claimants
    cdef Node* node
    cdef int32_t i
    sim.graph.vertices.size = sim.graph.waits.size = 0
    for i in range(2 * sim.node_count):
        add_vertex(sim, sim.nodes[i % sim.node_count], 1)
    while claimant != NULL:
        add_claimant(sim, claimant)
        claimant = claimant.older
    unplace_jobs(sim)
    add_exits(sim)
    for i in range(sim.node_count):
        node = sim.nodes[i]
        if node.type == SERVER:
            add_server(sim, <Server*>node)
        elif node.type == RESOURCE and not (<Resource*>node).overtake:
            add_turns(sim, <Resource*>node)
        elif node.type == CONVEYOR:
            add_belt(sim, <Conveyor*>node)
        elif node.type == SEIZE and ((<Seize*>node).claiming or not node.present):
            add_wait(sim, i, claimant_of(node).vertex, 1, 0)
        elif moves_by_itself(node):
            add_wait(sim, i, CAN_MOVE, 1, 0)
    add_seizures(sim)
    find_circles(sim)


cdef bint moves_by_itself(Node* node) noexcept nogil:
    """Whether a node can make room, other than by the exits of its refused jobs."""
    if node.type == SHARER:
        return (<Server*>node).sharing > 0
    if node.type == FLEET:
        return not all_blocked(<Fleet*>node)
    if node.type == COMBINE:
        return (<Combine*>node).timeout != NULL and (<Combine*>node).unpacked > 0
    return node.type != SEIZE and node.held_up == NULL


cdef bint all_blocked(Fleet* fleet) noexcept nogil:
    cdef int64_t i
    for i in range(fleet.size):
        if fleet.vehicles[i].state != BLOCKED:
            return False
    return True


cdef int64_t highest_to_come(Node* node, int64_t present_value) noexcept nogil:
    cdef Timetable* table = node.timetable
    cdef double highest = present_value
    cdef int32_t i
    if table != NULL:
        for i in range(0 if table.period > 0 else table.step, table.count):
            highest = max(highest, table.values[i])
    return <int64_t>highest


cdef void add_claimant(Sim* sim, Claimant* claimant) noexcept nogil:
    """All of its needs must be met; each lacks what stuck holders keep from it."""
    cdef Resource* resource
    cdef Need* need
    cdef int32_t i
    claimant.vertex = add_vertex(sim, claimant.node, claimant.count)
    for i in range(claimant.count):
        need, resource = &claimant.needs[i], claimant.needs[i].resource
        need.vertex = add_vertex(
            sim, &resource.node, need.amount - highest_to_come(&resource.node, resource.capacity)
        )
        add_wait(sim, claimant.vertex, need.vertex, 1, 0)


cdef bint keeps_its_turn(Claimant* claimant) noexcept nogil:
    """Its best claim is never withdrawn, nor passed by a later one of its own."""
    cdef int32_t i
    for i in range(claimant.count):
        if claimant.needs[i].priority.form != CONSTANT:
            return False
    return claimant.purpose != FOR_SERVICE or not claimant.node.features & (
        RENEGES | JOCKEYS | SCHEDULED | BREAKS | PREEMPTS
    )


cdef void add_turns(Sim* sim, Resource* resource) noexcept nogil:
    """Where nobody may overtake, a claimant also waits on the one ahead."""
    cdef Entry* entry = resource.claimants.first
    cdef int64_t ahead = CAN_MOVE
    cdef Claimant* claimant
    while entry != NULL:
        claimant, entry = <Claimant*>entry.item, entry.next
        if keeps_its_turn(claimant):
            vertex_at(sim, claimant.vertex).lacks += 1
            add_wait(sim, claimant.vertex, ahead, 1, claimed_since(claimant))
            ahead = claimant.vertex


cdef double claimed_since(Claimant* claimant) noexcept nogil:
    cdef void* item = claimant.claims.first.item
    return (<Unit*>item).failed_at if claimant.purpose == FOR_REPAIR else (<Job*>item).entered


cdef void add_holder(
    Sim* sim, Resource* resource, int64_t amount, int64_t holder, double since
) noexcept nogil:
    cdef Need* need = resource.needs
    while need != NULL and holder != CAN_MOVE:
        vertex_at(sim, need.vertex).lacks += amount
        add_wait(sim, need.vertex, holder, amount, since)
        need = need.next


cdef void unplace_jobs(Sim* sim) noexcept nogil:
    cdef Walk walk = walk_over(&sim.ties)
    cdef Ties* ties = <Ties*>walk_on(&walk)
    while ties != NULL:
        ties.vertex = NOT_PLACED
        ties = <Ties*>walk_on(&walk)


cdef inline void place_job(Job* job, int64_t vertex, double since) noexcept nogil:
    """Say what a job waits on, if it may hold something."""
    if job.ties != NULL and job.ties.vertex == NOT_PLACED:
        job.ties.vertex, job.ties.since = vertex, since


cdef void add_exits(Sim* sim) noexcept nogil:
    cdef Walk walk = walk_over(&sim.exits)
    cdef Exit* exit = <Exit*>walk_on(&walk)
    while exit != NULL:
        if exit.sender != NULL:
            add_exit(sim, exit)
        exit = <Exit*>walk_on(&walk)


cdef void add_exit(Sim* sim, Exit* exit) noexcept nogil:
    """A refused job waits on any of the nodes that it could enter."""
    cdef Node* sender = exit.sender
    cdef int64_t vertex = add_vertex(sim, sender, 1)
    cdef Stop* stop = exit.stops
    cdef bint has_way
    while stop != NULL:
        if stop.role == ENTERS:
            has_way = stop.node == exit.job.node or has_room(sim, stop.node, stop.labels) or (
                is_server(stop.node) and (<Server*>stop.node).overflow != NULL
            )
            add_wait(sim, vertex, CAN_MOVE if has_way else stop.node.index, 1, exit.since)
        stop = stop.next
    add_wait(sim, freed_at(sim, sender), vertex, 1, exit.since)
    place_job(exit.job, vertex, exit.since)


cdef inline int64_t freed_at(Sim* sim, Node* node) noexcept nogil:
    """The vertex that can move if one of the node's jobs can leave."""
    return node.index + sim.node_count * (node.type == SERVER or node.type == CONVEYOR)


cdef inline int64_t repairer_of(Unit* unit) noexcept nogil:
    return CAN_MOVE if unit.repair_claim == NULL else breakdown_of(unit.node).crew.vertex


cdef void add_belt(Sim* sim, Conveyor* belt) noexcept nogil:
    """Room takes a running belt and a slot. No item passes a first one that is refused."""
    cdef Node* node = &belt.node
    cdef int64_t leaving = freed_at(sim, node), repairer = repairer_of(&belt.drive)
    vertex_at(sim, node.index).lacks = 2
    add_wait(sim, node.index, repairer, 1, belt.drive.failed_at)
    add_wait(sim, node.index, CAN_MOVE if node.present < node.places else leaving, 1, 0)
    if not belt.first_at_end:
        add_wait(sim, leaving, repairer, 1, belt.drive.failed_at)


cdef void add_server(Sim* sim, Server* server) noexcept nogil:
    """Room comes when a job starts, which takes a unit and the needs, or when one gives up."""
    cdef Node* node = &server.node
    cdef int64_t start = add_vertex(sim, node, 2)
    add_wait(sim, node.index, start, 1, 0)
    add_wait(sim, start, freed_at(sim, node), 1, 0)
    add_wait(sim, start, server.claimant.vertex if node.features & NEEDS else CAN_MOVE, 1, 0)
    if node.waiting and node.features & (RENEGES | JOCKEYS):
        add_wait(sim, node.index, CAN_MOVE, 1, 0)
    add_units(sim, server)


cdef void add_units(Sim* sim, Server* server) noexcept nogil:
    cdef Node* node = &server.node
    cdef int64_t i, awaited, vertex = freed_at(sim, node)
    cdef int64_t loaded = occupied(server) + server.count[<int>PARKED]
    cdef bint has_opening = loaded < most_on_duty(server)
    cdef Unit* unit
    cdef int32_t need
    if has_opening and server.count[<int>FREE]:
        add_wait(sim, vertex, CAN_MOVE, 1, 0)
    for i in range(server.in_play):
        unit = server.units[i]
        awaited = repairer_of(unit)
        if unit.state == FAILED_EMPTY and has_opening:
            add_wait(sim, vertex, awaited, 1, unit.failed_at)
        if unit.job == NULL or unit.done:
            continue
        if is_due(sim, unit) or may_lose_needs(server):
            awaited = CAN_MOVE
        add_wait(sim, vertex, awaited, 1, unit.failed_at)
        place_job(unit.job, awaited, unit.failed_at)
        for need in range(server.claimant.count if node.features & NEEDS else 0):
            add_holder(
                sim, server.claimant.needs[need].resource, server.claimant.needs[need].amount,
                awaited, unit.failed_at,
            )


cdef bint may_lose_needs(Server* server) noexcept nogil:
    """A resource that pre-empts also takes a job off a failed unit."""
    cdef int32_t i
    for i in range(server.claimant.count if server.node.features & NEEDS else 0):
        if server.claimant.needs[i].resource.preempt != NEVER:
            return True
    return False


cdef inline int64_t most_on_duty(Server* server) noexcept nogil:
    return on_duty_at(server, highest_to_come(&server.node, server.on_duty))


cdef void add_seizures(Sim* sim) noexcept nogil:
    """Each job that has seized something is a holder, and waits on what keeps it."""
    cdef Walk walk = walk_over(&sim.jobs)
    cdef Job* job = <Job*>walk_on(&walk) if sim.ties.made else NULL
    cdef Hold* hold
    cdef Ties* ties
    while job != NULL:
        if job.ties != NULL and job.ties.original != NULL:
            ties = whereabouts(sim, job)
            add_wait(sim, whereabouts(sim, job.ties.original).vertex, ties.vertex, 1, ties.since)
        hold = job.ties.holds if job.ties != NULL else NULL
        while hold != NULL:
            if hold.node.type == RESOURCE:
                ties = whereabouts(sim, job)
                add_holder(sim, <Resource*>hold.node, hold.amount, ties.vertex, ties.since)
            hold = hold.next
        job = <Job*>walk_on(&walk)


cdef Ties* whereabouts(Sim* sim, Job* job) noexcept nogil:
    """The ties that say what the job waits on: its own, or those of the pack that it is in."""
    while job.ties.pack != NULL:
        job = job.ties.pack
    if job.ties.vertex != NOT_PLACED:
        return job.ties
    if job.ties.copies_out:
        place_job(job, add_vertex(sim, NULL, 1), job.entered)  # waits on any of its copies
    elif job.node == NULL or not waits_on_node(job):
        place_job(job, CAN_MOVE, 0)
    elif job.node.type == SEIZE:
        place_job(job, claimant_of(job.node).vertex, job.entered)
    elif job.node.type == CONVEYOR:
        place_job(job, freed_at(sim, job.node), job.entered)
    else:
        place_job(job, job.node.index, job.entered)
    return job.ties


cdef inline bint waits_on_node(Job* job) noexcept nogil:
    """Of a job that is neither refused nor on a server's unit."""
    return job.node.type in (SERVER, SEIZE, CONVEYOR, FLEET, GATE, DELAY)
