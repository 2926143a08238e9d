# Jobs that do not stay for service: reneging, balking, overflow and jockeying.

# A server's place among those of a `least` route with `jockey`.
cdef struct Jockeying:
    Jockeying* next
    NodeSet lanes
    int32_t position
    int64_t difference
    bint available

# A job that is changing lanes, and what it keeps.
cdef struct Jockey:
    Job* job
    double entered
    double deadline  # -1 if none


cdef void start_patience(Sim* sim, Job* job, double time) noexcept nogil:
    job.timer = new_timer(sim, WORK_ENDS, PATIENCE_ENDS, job)
    set_work_timer(sim, job.timer, time, PATIENCE)


cdef void walk_out(Sim* sim, Server* server, Job* job, Outcome outcome) noexcept nogil:
    touch(sim, server, server.node.features)
    leave_line(sim, server, job, False)
    count_out(sim, &server.node, job, outcome, server.node.features)
    offer_room(sim, &server.node)
    if server.node.features & NEEDS:
        match_claims_to_units(sim, server)
        meet_claims(sim)


cdef void renege(Sim* sim, Job* job) noexcept nogil:
    cdef Server* server = <Server*>job.node
    server.counts.reneged += 1
    walk_out(sim, server, job, RENEGED)
    send_aside(sim, &server.node, job, server.renege_route)
    if server.node.features & JOCKEYS:
        invite_jockey(sim, server)


cdef bint balks(Sim* sim, Server* server, Job* job) noexcept nogil:
    if server.balk_chance == NULL:
        return False
    cdef double chance = number(sim, server.balk_chance, &server.node, job)
    return evaluate(sim, server.balk_draw, &server.node, job) < chance


cdef void turn_away(Sim* sim, Server* server, Job* job, Outcome outcome) noexcept nogil:
    server.counts.arrived += 1
    server.counts.balked += outcome == BALKED
    server.counts.overflowed += outcome == OVERFLOWED
    log_passage(sim, &server.node, job, outcome, sim.now)


cdef void invite_jockey(Sim* sim, Server* server) noexcept nogil:
    """A job has left: the last one waiting at the nearest longer lane moves over."""
    cdef Jockeying* group = server.jockeying
    cdef int32_t distance, side, position
    while group != NULL:
        if not group.available or is_up(&server.node):
            for distance in range(1, group.lanes.count):
                for side in range(-1, 2, 2):
                    position = group.position + side * distance
                    if 0 <= position < group.lanes.count and move_over(
                        sim, <Server*>group.lanes.nodes[position], server, group.difference
                    ):
                        return
        group = group.next


cdef bint move_over(Sim* sim, Server* longer, Server* shorter, int64_t difference) noexcept nogil:
    if longer.node.waiting == 0 or longer.node.present - shorter.node.present < difference:
        return False
    cdef Entry* place = longer.ranked_line.last
    while not isnan((<Job*>place.item).left):
        place = place.previous
    cdef Job* job = <Job*>place.item
    if not has_room(sim, &shorter.node, job):
        return False
    sim.jockey = Jockey(
        job, job.entered, time_of(sim, WORK_ENDS, job.timer) if job.timer >= 0 else -1
    )
    walk_out(sim, longer, job, JOCKEYED)
    deliver_anywhere(sim, &shorter.node, job)
    sim.jockey.job = NULL
    return True
