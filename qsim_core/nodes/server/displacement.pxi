# Jobs that a higher priority drives out of a server: `eject` from a unit, `push_out` from the line.
# Such a job leaves at once, and is sent on with the other moves, since it goes while one enters.

cdef struct WayOut:
    Value* route
    JobList jobs  # that have left and are yet to be sent on
    int64_t count


cdef int read_ways_out(Reader reader, Server* server, dict row) except -1:
    cdef Node* node = &server.node
    if "eject" in row:
        server.ejected.route = route_at(reader, row.pop("eject"))
    if "push_out" in row:
        require(server.queue.discipline == BY_PRIORITY, "pushing out without priorities")
        server.pushed_out.route = route_at(reader, row.pop("push_out"))
        node.features |= ROOM_DEPENDS_ON_JOB | LOOKS_AHEAD
    return 0


cdef Job* job_to_push_out(Server* server, double priority) noexcept nogil:
    """The last in line, if its priority is under this one. Pre-empted jobs take no place."""
    cdef Entry* place = server.queue.ranked.last if server.pushed_out.route != NULL else NULL
    while place != NULL and -place.key < priority:
        if isnan(full(<Job*>place.item).left):
            return <Job*>place.item
        place = place.previous
    return NULL


cdef void push_out_for(Sim* sim, Server* server, double priority) noexcept nogil:
    """An arrival of this priority has made the line too long."""
    cdef Job* job = job_to_push_out(server, priority)
    if job != NULL:
        give_up_at_server(sim, &server.node, job, PUSHED_OUT)
        drive_out(sim, server, &server.pushed_out, job)


cdef void eject(Sim* sim, Server* server, Job* job) noexcept nogil:
    count_out(sim, &server.node, job, EJECTED, server.node.features)
    drive_out(sim, server, &server.ejected, job)


cdef void drive_out(Sim* sim, Server* server, WayOut* way, Job* job) noexcept nogil:
    way.count += 1
    append(&way.jobs, job)
    wake_to_move(sim, &server.node)


cdef bint send_from_server(Sim* sim, Node* node) noexcept nogil:
    cdef Server* server = <Server*>node
    cdef WayOut* way = &server.ejected if server.ejected.jobs.first != NULL else &server.pushed_out
    if way.jobs.first == NULL:
        return send_next_of_load(sim, server)
    stand_still(sim, node)
    send_aside(sim, node, pop_first(&way.jobs), way.route)
    return True
