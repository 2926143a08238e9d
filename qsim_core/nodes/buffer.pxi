# The buffer: a queue that passes its jobs on in no time, each as soon as there is room for it.
# A job stays in the queue until it has left. With no places it is passed like a junction.

cdef int read_buffer(Reader reader, Node* node, dict row) except -1:
    read_queue(reader, node, row)
    if node.places == 0:
        node.features |= LOOKS_AHEAD | PASSABLE
    return 0


cdef bint buffer_has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    return node.present < node.places or (node.places == 0 and node.type.lets_pass(sim, node, job))


cdef bint always_lets_pass(Sim* sim, Node* node, Job* job) noexcept nogil:
    return True


cdef void pass_buffer(Sim* sim, Node* node, Job* job) noexcept nogil:
    node.completed += 1
    observe(sim, &queue_of(node).waits, 0)
    if node.features & OBSERVED:
        observe_passage(sim, node, job)


cdef void enter_buffer(Sim* sim, Node* node, Job* job) noexcept nogil:
    take_in(sim, node, job)
    if node.features & RANKED:
        full(job).move = NULL
    join_queue(sim, node, job)
    if node.present == 1 + (node.held_up != NULL) or (
        node.features & RANKED and node.type.lets_pass(sim, node, job)
    ):
        wake_to_move(sim, node)


cdef Job* first_in_buffer(Sim* sim, Node* node) noexcept nogil:
    return first_in_queue(sim, node, node.features) if node.present else NULL


cdef bint send_from_buffer(Sim* sim, Node* node) noexcept nogil:
    """A refused job gives way if it is no longer first, but keeps its choice of destination."""
    cdef Job* job = node.type.next_to_leave(sim, node)
    if job == NULL:
        return False
    if node.held_up != NULL and node.held_up.job != job:
        set_move_aside(sim, node)
    if node.held_up == NULL and node.features & RANKED and full(job).move != NULL:
        node.held_up, full(job).move = full(job).move, NULL
        await_room(sim, node.held_up, NULL)
    if node.held_up != NULL:
        return try_again(sim, node.held_up)
    send_or_hold(sim, node, job, find_destination(sim, node, job))
    return True


cdef void set_move_aside(Sim* sim, Node* node) noexcept nogil:
    stop_awaiting(sim, node.held_up)
    full(node.held_up.job).move, node.held_up = node.held_up, NULL


cdef void leave_buffer(Sim* sim, Node* node, Unit* _, Job* job, Node* destination) noexcept nogil:
    leave_queue(sim, node, job, True, node.features)
    node.completed += 1
    observe(sim, &queue_of(node).waits, sim.now - job.entered)
    if node.features & OBSERVED:
        observe_wait(sim, node, job, sim.now - job.entered)
    leave_node(sim, node, NULL, job, destination)


cdef void give_up_at_buffer(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    if node.held_up != NULL and node.held_up.job == job:
        set_move_aside(sim, node)
    if full(job).move != NULL:
        close_move(sim, full(job).move)
    leave_queue(sim, node, job, False, RANKED | RENEGES)
    let_go(sim, node, job, outcome)
    wake_to_move(sim, node)


cdef NodeType* buffer_type(str name, void* prototype, size_t size) except NULL:
    cdef NodeType* type = node_type(name, prototype, size, SENDS_IN_ORDER | ALL_WAIT | GUARDED)
    type.has_queue, type.read, type.job_waits_on = True, read_buffer, room_vertex
    type.has_room, type.enter, type.pass_job = buffer_has_room, enter_buffer, pass_buffer
    type.lets_pass, type.next_to_leave = always_lets_pass, first_in_buffer
    type.send_next, type.leave, type.give_up = send_from_buffer, leave_buffer, give_up_at_buffer
    return type


cdef Station a_buffer
cdef NodeType* BUFFER = buffer_type("buffer", &a_buffer, sizeof(Station))
figure(BUFFER, "passed", "count", read_count, &a_buffer.node.completed)
level_figures(BUFFER, "queue", &a_buffer.node.level)
counter(BUFFER, "reneged", &a_buffer.queue.reneged)
tally(BUFFER, "wait", &a_buffer.queue.waits)
