# Jockeying: a waiting job moves over to a shorter line.

# A server's place among those of a `least` route with `jockey`.
cdef struct JockeyGroup:
    JockeyGroup* next
    NodeSet servers
    int32_t position
    int64_t difference  # in jobs present, at which one moves
    bint available

# The job that is moving over, and what it keeps.
cdef struct Jockey:
    Job* job
    double entered
    double deadline  # -1 if it has no patience


cdef int read_jockeying(Reader reader, list nodes, int64_t difference, bint available) except -1:
    cdef NodeSet servers
    cdef JockeyGroup* group
    cdef Server* server
    cdef int32_t i
    read_node_set(reader, &servers, nodes, SERVER)
    for i in range(servers.count):
        server = <Server*>servers.nodes[i]
        group = <JockeyGroup*>reserve(reader, 1, sizeof(JockeyGroup))
        group[0] = JockeyGroup(server.jockey_groups, servers, i, difference, available)
        server.jockey_groups = group
        server.node.features |= JOCKEYS | RANKED
    return 0


cdef void invite_jockey(Sim* sim, Node* node) noexcept nogil:
    """A job has left: the last one waiting at the nearest longer line moves over."""
    cdef JockeyGroup* group = (<Server*>node).jockey_groups
    cdef int32_t distance, side, position
    while group != NULL:
        if not group.available or is_up(sim, node):
            for distance in range(1, group.servers.count):
                for side in range(-1, 2, 2):
                    position = group.position + side * distance
                    if 0 <= position < group.servers.count and move_over(
                        sim, group.servers.nodes[position], node, group.difference
                    ):
                        return
        group = group.next


cdef bint move_over(Sim* sim, Node* longer, Node* shorter, int64_t difference) noexcept nogil:
    if longer.waiting == 0 or longer.present - shorter.present < difference:
        return False
    cdef Entry* place = queue_of(longer).ranked.last
    while not isnan(full(<Job*>place.item).left):
        place = place.previous
    cdef Job* job = <Job*>place.item
    if not has_room_for_jockey(sim, shorter, job):
        return False
    sim.jockey = Jockey(job, job.entered, INFINITY if longer.features & RENEGES else -1)
    if full(job).timer >= 0:
        sim.jockey.deadline = time_of(sim, WORK_ENDS, full(job).timer)
    give_up_at_server(sim, longer, job, JOCKEYED)
    enter_node(sim, shorter, job)
    sim.jockey.job = NULL
    return True


cdef bint has_room_for_jockey(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The job is judged by its present rank, but by the needs of the server it would move to."""
    if not node.features & ROOM_DEPENDS_ON_JOB:
        return has_room(sim, node, job)
    cdef Job* preview = clone(sim, &sim.previews, job)
    if node.features & NEEDS and node.demand.chooses:
        prepare_request(sim, node, preview)
    elif node.features & NEEDS:
        full(preview).needs = queue_for(sim, node.demand, job)
    cdef bint found = has_room(sim, node, preview)
    pool_return(&sim.previews, preview)
    return found
