# Batch machines: a unit takes a load of jobs, serves it as one, and lets them go one by one.
#
# A load starts only at the end of an instant, when all who arrive in it are in line. Resources
# that are granted earlier are kept until then, so that the wait does not lose the load its turn.

cdef struct Batch:
    int64_t least
    int64_t most
    Value* same
    Value* timeout
    int32_t size_slot    # of the attribute `batch_size`; -1 if the model has its own of that name
    bint is_loading      # it is the end of the instant
    Ordered groups
    Ordered ready
    RequestQueue* kept
    Unit* unloading      # those whose next job has yet to try to leave, the latest first
    Pool group_pool
    Pool member_pool
    int64_t ended
    SampleBuffer sizes


cdef int read_batch(Reader reader, Server* server, dict row) except -1:
    cdef Batch* batch = &server.batch
    cdef Node* node = &server.node
    batch.least = whole(row.pop("min"), 1, MOST_ITEMS)
    batch.most = whole(min(row.pop("max"), MOST_ITEMS), batch.least, MOST_ITEMS)
    batch.same = number_if_any(reader, row.pop("same", None))
    batch.timeout = number_if_any(reader, row.pop("timeout", None))
    batch.size_slot = whole(row.pop("size_slot", -1), -1, reader.sim.attribute_count - 1)
    if row.pop("needs_read_size", False):
        require(node.demand != NULL, "a load has no needs")
        node.demand.reads_batch_size = True
    batch.group_pool, batch.member_pool = new_pool(sizeof(Group)), new_pool(sizeof(Member))
    require(not node.features & (PREEMPTABLE | RESCANS), "a load cannot be pre-empted or rescanned")
    require(node.demand == NULL or node.demand.chooses, "a load's needs are not chosen")
    if node.demand != NULL:
        node.demand.grant = grant_load
    node.features |= BATCHES | RANKED | UNITS_CAN_BLOCK
    return require_all_read(row)


cdef void reset_batch(Batch* batch) noexcept nogil:
    ordered_clear(&batch.groups)
    ordered_clear(&batch.ready)
    pool_rewind(&batch.group_pool)
    pool_rewind(&batch.member_pool)
    batch.kept, batch.unloading, batch.is_loading = NULL, NULL, False


cdef inline void tell_size(Batch* batch, Job* job, int64_t size) noexcept nogil:
    if batch.size_slot >= 0:
        attributes_of(job)[batch.size_slot] = size


cdef void start_loads(Sim* sim, Node* node) noexcept nogil:
    cdef Server* server = <Server*>node
    cdef Batch* batch = &server.batch
    update_stats(sim, server, node.features)
    if not node.features & NEEDS:
        while batch.ready.first != NULL and startable(server, node.features) > 0:
            start_load(sim, server, <Group*>batch.ready.first.item, NULL)
        return
    if batch.kept != NULL:
        return_needs(sim, batch.kept)
    batch.kept, batch.is_loading = NULL, True
    match_requests_to_units(sim, server)
    grant_requests(sim)
    batch.is_loading = False


cdef void grant_load(Sim* sim, RequestQueue* queue) noexcept nogil:
    cdef Server* server = <Server*>queue.demand.node
    take_needs(sim, queue)
    if server.batch.is_loading:
        start_load(sim, server, (<Job*>queue.requests.first.item).links.membership.group, queue)
    else:
        server.batch.kept = queue
        wake_at_end_of_instant(sim, &server.node)
    match_requests_to_units(sim, server)


cdef void start_load(Sim* sim, Server* server, Group* group, RequestQueue* granted) noexcept nogil:
    cdef int features = server.node.features
    cdef int64_t _, size = min(group.count, server.batch.most)
    cdef Unit* unit = take_free_unit(sim, server, features)
    cdef JobList load = JobList(NULL, NULL)
    cdef Job* job
    unlist_group(sim, group)
    group.is_loading = True
    for _ in range(size):
        job = <Job*>group.by_line.first.item
        leave_line(sim, server, job, True)
        tell_size(&server.batch, job, size)
        if granted != NULL:
            assign(sim, granted.changes, &server.node, job)
        append(&load, job)
    group.is_loading = False
    observe(sim, &server.batch.sizes, size)
    unit.granted, unit.rest_of_load = granted, load.first.next
    start_service(sim, server, unit, load.first, features)
    review_group(sim, group)
    offer_room(sim, &server.node)


cdef void count_load_in(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """Its first job has been counted."""
    cdef Job* job = unit.rest_of_load
    while job != NULL:
        count_start(sim, server, job, server.node.features)
        full(job).unit, job = unit.index, job.next


cdef void count_load_out(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    cdef Job* job = unit.rest_of_load
    server.batch.ended += 1
    while job != NULL:
        count_end(sim, server, job, server.node.features)
        job = job.next


cdef void pass_to_next_of_load(
    Sim* sim, Server* server, Unit* unit, Node* destination
) noexcept nogil:
    """One job leaves. The next will try when the moves that this sets off are made."""
    cdef Job* job = unit.job
    unit.job, unit.rest_of_load = unit.rest_of_load, unit.rest_of_load.next
    count_out(sim, &server.node, job, COMPLETED, server.node.features)
    set_state(server, unit, FAILED_HOLDING if unit.failed else BLOCKED)
    unit.freed_before, server.batch.unloading = server.batch.unloading, unit
    wake_to_move(sim, &server.node)
    deliver_to(sim, destination, job)


cdef bint send_next_of_load(Sim* sim, Server* server) noexcept nogil:
    cdef Unit* unit = server.batch.unloading
    if unit == NULL:
        return False
    server.batch.unloading = unit.freed_before
    update_stats(sim, server, server.node.features)
    cdef Node* destination = find_destination(sim, &server.node, unit.job)
    if destination == NULL:
        block(sim, server, unit)
    else:
        leave_any_server(sim, server, unit, destination)
    return True
