# Processor sharing. One clock counts the service that every job present has had, so a job is
# filed once, under the reading at which it will be done, and a change of speed touches no job.

cdef void share_out(Sim* sim, Server* server) noexcept nogil:
    """Bring the clock up to now, before the number served or the units change."""
    cdef double span = sim.now - server.shared_since
    if server.sharing == 0:
        server.clock = 0
    elif server.sharing <= server.on_duty:
        server.clock += span
    else:
        server.clock += span * server.on_duty / server.sharing
    server.shared_since = sim.now


cdef void await_first_share(Sim* sim, Server* server) noexcept nogil:
    cdef int64_t working = min(server.sharing, server.on_duty)
    cdef double span
    server.count[<int>WORKING] = working
    server.count[<int>BLOCKED] = server.node.present - server.sharing
    server.count[<int>FREE] = server.size
    if is_set(sim, WORK_ENDS, server.timer) and time_of(sim, WORK_ENDS, server.timer) == sim.now:
        return  # work due now completes
    if server.sharing == 0:
        return
    span = max(server.ranked_line.first.key - server.clock, 0)
    if span > 0 and working == 0:
        cancel(sim, WORK_ENDS, server.timer)
        return
    if span > 0 and server.sharing > working:
        span = span * server.sharing / working
    set_work_timer(sim, server.timer, after(sim, span, &server.node, NULL), WORK_END)


cdef void enter_sharer(Sim* sim, Server* server, Job* job) noexcept nogil:
    cdef int features = server.node.features
    note_arrival(sim, server, job, features)
    note_start(sim, server, job, features)
    job.service = draw_service(sim, server, job, features)
    if not job.service >= 0:
        fail(sim, NOT_A_TIME, &server.node, job.service)
    share_out(sim, server)
    add_entry(sim, &server.ranked_line, server.clock + job.service, take_number(sim), job)
    server.sharing += 1
    await_first_share(sim, server)


cdef void end_share(Sim* sim, Server* server) noexcept nogil:
    cdef Entry* first = server.ranked_line.first
    cdef Job* job = <Job*>first.item
    touch(sim, server, server.node.features)
    cancel(sim, WORK_ENDS, server.timer)
    server.clock, server.shared_since = first.key, sim.now
    remove_entry(sim, &server.ranked_line, first)
    server.sharing -= 1
    note_end(sim, server, job, server.node.features)
    await_first_share(sim, server)
    send_out(sim, &server.node, job)


cdef void leave_sharer(Sim* sim, Server* server, Job* job) noexcept nogil:
    touch(sim, server, server.node.features)
    count_out(sim, &server.node, job, COMPLETED, server.node.features)
    server.count[<int>BLOCKED] -= 1
