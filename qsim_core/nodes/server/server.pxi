# The server: one queue in front of equal units. Its parts are the other files of this folder.

cdef struct Server:
    Node node
    Queue queue
    DrawBuffer service
    SampleBuffer services
    SampleBuffer responses
    TimeIntegrals integrals
    Units units
    Duty duty
    Breakdown breakdown
    Preemption preemption
    Entry* last_requesting  # the jobs of the queue up to this one have requests
    int64_t requesting
    int64_t initial
    Value* job_service      # the attribute `service`
    Value* on_start
    Value* on_finish
    Value* setup
    int64_t setups
    double time_setting_up
    NodeSet leaves
    JockeyGroup* jockey_groups
    Batch batch
    WayOut ejected
    WayOut pushed_out
    TimeIntegrals totals    # the integrals as they were when figures were last read


cdef int read_service(Reader reader, Server* server, dict row) except -1:
    """The fields that a server has under any discipline."""
    cdef Node* node = &server.node
    read_duty(reader, server, row)
    read_turning_away(reader, node, row)
    server.initial = whole(row.pop("initial", 0), 0, INT64_MAX)
    server.service.value = number_if_any(reader, row.pop("service", None))
    server.job_service = number_if_any(reader, row.pop("job_service", None))
    server.on_start = read_action(reader, node, row, "on_start")
    server.on_finish = read_action(reader, node, row, "on_finish")
    node.features |= READS_UNIT if row.pop("reads_unit", False) else 0
    node.replaceable = &server.service
    require(server.service.value != NULL or server.job_service != NULL, "a server has no service")
    if server.job_service != NULL:
        require(server.job_service.form == ATTRIBUTE, "a job's own service is no attribute")
        node.features |= JOB_SERVICE
    if row.get("leaves"):
        read_rooms(reader, &server.leaves, row["leaves"])
        node.features |= LEAVES
    row.pop("leaves", None)
    return 0


cdef int read_server(Reader reader, Node* node, dict row) except -1:
    cdef Server* server = <Server*>node
    read_service(reader, server, row)
    read_queue(reader, node, row)
    read_breakdown(reader, node, &server.breakdown, row, server.duty.base_staff)
    server.breakdown.lost_time, server.breakdown.unit_time = server_time_lost, server_unit_time
    if node.features & BREAKS and not only_work_wears(&server.breakdown):
        require(server.duty.base_staff != UNLIMITED, "unlimited units fail by the calendar")
    on_close = row.pop("on_close", "pause")
    server.duty.on_close = {"pause": RESUME, "restart": RESTART, "finish": NEVER}[on_close]
    if node.features & SCHEDULED and server.duty.on_close != NEVER:
        node.features |= PAUSES
    server.setup = number_if_any(reader, row.pop("setup", None))
    if server.setup != NULL:
        node.features |= SETUPS
    if "needs" in row:
        node.features |= NEEDS | RANKED
        node.demand = read_demand(reader, node, row, False)
        node.demand.grant = grant_service
        if node.demand.may_be_preempted:
            node.features |= PREEMPTABLE | UNITS_CAN_BLOCK
    server.preemption.rule = member("Interruption", row.pop("preempt", "never"))
    if server.preemption.rule != NEVER:
        require(server.queue.discipline == BY_PRIORITY, "pre-emption without priorities")
        node.features |= PREEMPTS | PREEMPTABLE | UNITS_CAN_BLOCK
    if node.features & LIMITED and node.features & (PREEMPTS | NEEDS):
        node.features |= ROOM_DEPENDS_ON_JOB | LOOKS_AHEAD
    if node.features & NEEDS and node.demand.chooses:
        require(not node.features & (PREEMPTS | RESCANS), "a choice of needs is not supported here")
    if "batch" in row:
        read_batch(reader, server, fields_of(row.pop("batch")))
    return read_ways_out(reader, server, row)


cdef void reset_server(Sim* sim, Node* node) noexcept nogil:
    cdef Server* server = <Server*>node
    connect(&server.service, server.service.value)
    server.requesting, server.last_requesting = 0, NULL
    ordered_clear(&server.preemption.victims)
    server.ejected.jobs.first = server.pushed_out.jobs.first = NULL
    if node.features & BATCHES:
        reset_batch(&server.batch)
    reset_units(sim, server, server.duty.base_staff)
    reset_duty(sim, server)
    age_all_units(sim, server)


cdef void admit_initial(Sim* sim, Node* node) noexcept nogil:
    cdef Job* job
    cdef int64_t _
    for _ in range((<Server*>node).initial):
        job = new_job(sim, sim.default_kind, 0)
        job.born = job.entered = 0
        assign(sim, sim.kinds[job.kind].defaults, node, job)
        enter_model(sim, job)
        enter_node(sim, node, job)


cdef void enter_any_server(Sim* sim, Node* node, Job* job) noexcept nogil:
    enter_server(sim, <Server*>node, job, node.features)


cdef void start_any_work(Sim* sim, Node* node) noexcept nogil:
    update_stats(sim, <Server*>node, node.features)
    serve(sim, <Server*>node, node.features)


cdef void leave_server(Sim* sim, Node* node, Unit* unit, Job* _, Node* destination) noexcept nogil:
    if node.path != LINE_SERVER:
        leave_any_server(sim, <Server*>node, unit, destination)
        return
    update_stats(sim, <Server*>node, node.features & LINE_FEATURES)
    vacate(sim, <Server*>node, unit, destination, node.features & LINE_FEATURES)


cdef void leave_any_server(Sim* sim, Server* server, Unit* unit, Node* destination) noexcept nogil:
    update_stats(sim, server, server.node.features)
    vacate(sim, server, unit, destination, server.node.features)


cdef Server a_server
cdef NodeType* SERVER = node_type("server", &a_server, sizeof(Server), 0)
SERVER.has_queue = SERVER.exit_is_not_room = SERVER.moves_take_time = True
SERVER.read, SERVER.reset, SERVER.start = read_server, reset_server, admit_initial
SERVER.has_room, SERVER.enter, SERVER.leave = server_has_room, enter_any_server, leave_server
SERVER.give_up, SERVER.start_work = give_up_at_server, start_any_work
SERVER.send_next, SERVER.end_instant = send_from_server, start_loads
SERVER.set_available, SERVER.adjust = set_on_duty, set_staff
SERVER.failure_changed = fail_or_recover_at_server
SERVER.is_up, SERVER.parallel_units = has_unit_up, staff_of
SERVER.note_states = note_server_states
SERVER.add_waits, SERVER.job_waits_on = add_server_waits, waiting_job_vertex
declare_server_figures(SERVER)
