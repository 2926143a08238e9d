# Actions: statements that run once, when a job really enters, starts, finishes or leaves.

# Jobs that `make` has asked for.
cdef struct Order:
    Node* source
    int64_t count


cdef Value* read_action(Reader reader, Node* node, dict row, str field) except? NULL:
    if field not in row:
        return NULL
    node.features, reader.sim.has_logic = node.features | ACTS, True
    return value_at(reader, row.pop(field), False, True)


cdef inline void run_action(Sim* sim, Value* action, Node* node, Job* job) noexcept nogil:
    sim.is_acting, sim.log.actor, sim.log.acted_on = True, node, job
    evaluate_rule(sim, action, node, job)
    sim.is_acting = False
    if sim.orders.size and not sim.is_making:
        fill_orders(sim)


cdef void order_jobs(Sim* sim, Node* source, int64_t count) noexcept nogil:
    if sim.orders.size == sim.jobs.limit:
        abort_run(sim, TOO_MANY_JOBS, source, 0)
    (<Order*>vector_extend(sim, &sim.orders, sizeof(Order)))[0] = Order(source, count)


cdef void fill_orders(Sim* sim) noexcept nogil:
    """The jobs set out in the order in which they were asked for, once the move in hand is made.
    A source's own `on_enter` may ask for more."""
    cdef int64_t done = 0, low = pending_count(sim, MOVE_JOBS)
    cdef Node* entering = sim.entering
    cdef Order order
    sim.is_making = True
    while done < sim.orders.size:
        order, done = (<Order*>sim.orders.items)[done], done + 1
        stand_still(sim, order.source)
        order.source.type.make(sim, order.source, order.count)
    sim.orders.size, sim.is_making, sim.entering = 0, False, entering
    reverse_pending(sim, MOVE_JOBS, low)


cdef void act_on_entry(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Run `on_enter`, and take the measures on entry. Counts of arrivals include the job."""
    cdef Observer* observer = node.observers[<int>ENTERS_NODE]
    cdef double found
    sim.entering, job.entered = node, sim.now
    if node.on_enter != NULL:
        run_action(sim, node.on_enter, node, job)
        if not node.features & ROOM_DEPENDS_ON_JOB:
            prepare_request(sim, node, job)
    while observer != NULL:
        if observer.kind < 0 or observer.kind == job.kind:
            found = evaluate_number(sim, observer.value, node, job)
            if not fabs(found) < 1e150:
                abort_at(sim, UNDEFINED, node, found, observer.value)
            tell(sim, observer, job, sim.now, found + 0.0)
        observer = observer.next
    sim.entering = NULL


cdef void act_along(Sim* sim, PendingMove* move, Hop* leaf) noexcept nogil:
    """Make a move in a model with logic: hop by hop, so that each action and each `set` sees what
    those before it did."""
    cdef Job* job = move.job
    cdef Hop* hop = leaf
    cdef Node* node
    cdef double entered = job.entered
    leaf.later = NULL  # the hops no longer wait, so this link can lead down the path
    while hop.parent != NULL:
        hop.parent.later, hop = hop, hop.parent
    if move.on_leave != NULL:
        run_action(sim, move.on_leave, move.sender, job)
    while hop != leaf:
        node = hop.node
        if hop.kind == TAKES_STEP and hop.job.kind == job.kind:
            full(job).step = full(hop.job).step
        elif hop.kind == TAKES_SET:
            job.entered = sim.now
            take_previewed(sim, node.changes, node, job, hop.job)
            full(job).prepared, full(job).needs = full(hop.job).prepared, full(hop.job).needs
            full(job).rank = full(hop.job).rank
            if node.features & NEEDS and not node.demand.reads_batch_size:
                copy_ranks(job, hop.job)
        elif hop.kind == TAKES_TRIP:
            full(job).trip = full(hop.job).trip
        elif hop.kind == PASSES:
            act_on_entry(sim, node, job)
            node.entries += 1
            note_change(sim, node)
        count_hop(sim, hop, job)
        if hop.kind == PASSES and node.on_leave != NULL:
            run_action(sim, node.on_leave, node, job)
        hop = hop.later
    job.entered = entered  # the sender has yet to count the job out


cdef void take_previewed(
    Sim* sim, Assignment* assignment, Node* node, Job* job, Job* preview
) noexcept nogil:
    """Apply a `set` that was looked ahead at. What it drew then stands; all else is worked out
    again, because the job may have been blocked since."""
    cdef Attribute attribute
    cdef double found
    while assignment != NULL:
        attribute = assignment.attribute
        if attribute.builtin == BUILTIN_KIND:
            if job.kind != preview.kind:
                job.kind, full(job).step = preview.kind, NULL
                take_previewed(sim, sim.kinds[job.kind].defaults, node, job, preview)
        else:
            if assignment.value.is_repeatable:
                found = evaluate(sim, assignment.value, node, job)
            else:
                found = read_attribute(sim, attribute, preview)
            if not isnan(found):
                write_attribute(sim, attribute, found, assignment.value, node, job)
        assignment = assignment.next
