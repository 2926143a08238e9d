# Blocking: a refused job lines up at every node in its way, and tries again when one has room.

cdef inline void wake_to_move(Sim* sim, Node* node) noexcept nogil:
    """The node may have a job to send, or room to offer."""
    wake(sim, &node.waiter, MOVE_JOBS)


cdef inline void offer_room(Sim* sim, Node* node) noexcept nogil:
    if node.first_refused != NULL:
        wake_to_move(sim, node)


cdef void send_out(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The job is ready to leave, and will try before the next event."""
    if node.outbox.first == NULL:
        wake_to_move(sim, node)
    append(&node.outbox, job)


cdef inline void move_one_job(Sim* sim) noexcept nogil:
    """Move one job out of or into the node that was woken last, or else strike that node off."""
    cdef Node* node = <Node*>pending_at(sim, MOVE_JOBS)[pending_count(sim, MOVE_JOBS) - 1]
    if (node.path == GENERAL and node.type.send_next(sim, node)) or admit_refused(sim, node):
        sim.moved += 1
        if not node.type.moves_take_time:
            stand_still(sim, node)
    else:
        pop_pending(sim, MOVE_JOBS)


cdef bint send_from_outbox(Sim* sim, Node* node) noexcept nogil:
    if node.held_up != NULL or node.outbox.first == NULL:
        return False
    cdef Job* job = pop_first(&node.outbox)
    send_or_hold(sim, node, job, find_destination(sim, node, job))
    return True


cdef inline void send_or_hold(Sim* sim, Node* node, Job* job, Node* destination) noexcept nogil:
    if destination == NULL:
        node.type.refused(sim, node, job)
    else:
        node.type.leave(sim, node, NULL, job, destination)


cdef void hold_refused(Sim* sim, Node* node, Job* _) noexcept nogil:
    await_room(sim, sim.refusal, NULL)
    if node.features & SENDS_IN_ORDER:
        node.held_up = sim.refusal


cdef inline bint can_refuse(const Hop* hop) noexcept nogil:
    return hop.kind == ENTERS or is_gate(hop)


cdef void await_room(Sim* sim, PendingMove* move, Unit* unit) noexcept nogil:
    cdef Hop* hop = move.hops
    cdef Node* node
    move.unit, move.since, move.order = unit, sim.now, next_sequence(sim)
    sim.refused += 1
    while hop != NULL:
        if can_refuse(hop):
            node = hop.node
            hop.earlier, hop.later = node.last_refused, NULL
            if node.first_refused == NULL:
                node.first_refused, node.top_refused = hop, -INFINITY
            else:
                node.last_refused.later = hop
            node.last_refused = hop
            node.top_refused = max(node.top_refused, hop.job.priority)
        hop = hop.next


cdef inline void stop_awaiting(Sim* sim, PendingMove* move) noexcept nogil:
    cdef Hop* hop = move.hops
    sim.refused -= 1
    while hop != NULL:
        if can_refuse(hop):
            if hop.earlier == NULL:
                hop.node.first_refused = hop.later
            else:
                hop.earlier.later = hop.later
            if hop.later == NULL:
                hop.node.last_refused = hop.earlier
            else:
                hop.later.earlier = hop.earlier
        hop = hop.next


cdef inline bint admit_refused(Sim* sim, Node* node) noexcept nogil:
    """Move the job that has been refused longest, of those that can go now."""
    cdef Hop* hop = node.first_refused
    cdef double top = -INFINITY
    if hop == NULL or not has_room(sim, node, NULL):
        return False
    while hop != NULL:
        if try_again(sim, hop.move):
            return True
        top = max(top, hop.job.priority)
        hop = hop.later
    node.top_refused = top
    return False


cdef bint try_again(Sim* sim, PendingMove* move) noexcept nogil:
    """Move a refused job if it can go now. Returns whether anything changed."""
    cdef Node* sender = move.sender
    cdef Unit* unit = move.unit
    cdef Job* job = move.job
    cdef Job* first
    cdef Hop* leaf = move.hops
    cdef bint overflows = False, has_more = sender.outbox.first != NULL
    if rarely(sender.features & GUARDED):
        first, has_more = sender.type.next_to_leave(sim, sender), sender.present > 1
        if first != job:
            if first != NULL:
                wake_to_move(sim, sender)
            return first != NULL
    while leaf != NULL and not (leaf.kind == ENTERS and can_enter(sim, leaf)):
        overflows |= may_overflow(sim, leaf)
        leaf = leaf.next
    if leaf == NULL and not overflows:
        return False
    stop_awaiting(sim, move)
    cdef Node* destination = make_move(sim, move, leaf if leaf != NULL else overflow(sim, move))
    sender.held_up = NULL
    if has_more or (unit == NULL and sender.first_refused != NULL):
        wake_to_move(sim, sender)
    sender.type.leave(sim, sender, unit, job, destination)
    return True
