# A server under processor sharing. One clock counts the service that every job present has had.
# A job is filed under the reading at which it will be done, so a change of speed touches no job.

cdef struct SharingServer:
    Server server
    double clock
    double since      # when the clock was last brought up to date
    int64_t sharing   # jobs
    int32_t timer


cdef int read_sharing(Reader reader, Node* node, dict row) except -1:
    read_places(reader, node, row)
    return read_service(reader, <Server*>node, row)


cdef void reset_sharing(Sim* sim, Node* node) noexcept nogil:
    cdef SharingServer* shared = <SharingServer*>node
    reset_server(sim, node)
    shared.clock = shared.since = shared.sharing = 0
    shared.timer = new_timer(sim, WORK_ENDS, end_share, shared)


cdef void advance_share_clock(Sim* sim, SharingServer* shared) noexcept nogil:
    """This must come before the number of jobs or of units changes."""
    cdef double span = sim.now - shared.since
    if shared.sharing == 0:
        shared.clock = 0
    elif shared.sharing <= shared.server.duty.on_duty:
        shared.clock += span
    else:
        shared.clock += span * shared.server.duty.on_duty / shared.sharing
    shared.since = sim.now


cdef void await_first_share(Sim* sim, SharingServer* shared) noexcept nogil:
    cdef Server* server = &shared.server
    cdef int64_t working = min(shared.sharing, server.duty.on_duty)
    cdef double span
    server.units.count[<int>WORKING] = working
    server.units.count[<int>BLOCKED] = server.node.present - shared.sharing
    server.units.count[<int>FREE] = server.units.size
    if shared.sharing == 0 or time_of(sim, WORK_ENDS, shared.timer) == sim.now:
        return  # work due now completes
    span = max(server.queue.ranked.first.key - shared.clock, 0)
    if span > 0 and working == 0:
        cancel(sim, WORK_ENDS, shared.timer)
        return
    if span > 0 and shared.sharing > working:
        span = span * shared.sharing / working
    set_work_timer(sim, shared.timer, after(sim, span, &server.node, NULL), EARLY)


cdef bint sharing_has_room(Sim* sim, Node* node, Job* _) noexcept nogil:
    return node.present - (<Server*>node).duty.on_duty < node.places


cdef void enter_sharing(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef SharingServer* shared = <SharingServer*>node
    cdef Server* server = &shared.server
    count_arrival(sim, server, job, node.features)
    count_start(sim, server, job, node.features)
    job.service = draw_service(sim, server, job, node.features)
    if not job.service >= 0:
        abort_run(sim, NOT_A_TIME, node, job.service)
    advance_share_clock(sim, shared)
    add_entry(sim, &server.queue.ranked, shared.clock + job.service, next_sequence(sim), job)
    shared.sharing += 1
    await_first_share(sim, shared)


cdef void end_share(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef SharingServer* shared = <SharingServer*>target
    cdef Server* server = &shared.server
    cdef Entry* first = server.queue.ranked.first
    cdef Job* job = <Job*>first.item
    update_stats(sim, server, server.node.features)
    cancel(sim, WORK_ENDS, timer)
    shared.clock, shared.since = first.key, sim.now
    remove_entry(sim, &server.queue.ranked, first)
    shared.sharing -= 1
    observe(sim, &server.services, job.service)
    count_end(sim, server, job, server.node.features)
    await_first_share(sim, shared)
    send_out(sim, &server.node, job)


cdef void leave_sharing(Sim* sim, Node* node, Unit* _, Job* job, Node* destination) noexcept nogil:
    update_stats(sim, <Server*>node, node.features)
    count_out(sim, node, job, COMPLETED, node.features)
    (<Server*>node).units.count[<int>BLOCKED] -= 1
    deliver_to(sim, destination, job)


cdef void set_sharing_on_duty(Sim* sim, Node* node, int64_t scheduled) noexcept nogil:
    advance_share_clock(sim, <SharingServer*>node)
    set_on_duty(sim, node, scheduled)
    await_first_share(sim, <SharingServer*>node)


cdef void add_sharing_waits(Sim* sim, Node* node) noexcept nogil:
    if (<SharingServer*>node).sharing:
        add_wait(sim, node.index, CAN_MOVE, 1, 0)


cdef SharingServer a_sharing_server
cdef NodeType* SHARING = node_type(
    "sharing_server", &a_sharing_server, sizeof(SharingServer), SCHEDULED | UNITS_CAN_BLOCK
)
SHARING.has_queue, SHARING.add_waits, SHARING.note_states = True, add_sharing_waits, note_duty
SHARING.read, SHARING.reset, SHARING.start = read_sharing, reset_sharing, admit_initial
SHARING.has_room, SHARING.enter, SHARING.leave = sharing_has_room, enter_sharing, leave_sharing
SHARING.set_available, SHARING.adjust = set_sharing_on_duty, set_staff
SHARING.is_up, SHARING.parallel_units = has_unit_up, staff_of
declare_server_figures(SHARING)
