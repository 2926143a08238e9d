# Refused jobs, and the agenda of nodes that may have a job to send or room to offer.
#
# The agenda is a stack, worked off before the next event. It gives the order of a recursive
# wake-up, nearest sender first, at any length of chain.

cdef inline void put_on_agenda(Sim* sim, Node* node) noexcept nogil:
    (<Node**>vector_extend(sim, &sim.agenda, sizeof(Node*)))[0] = node


cdef inline void offer_room(Sim* sim, Node* node) noexcept nogil:
    if node.first_refused != NULL:
        put_on_agenda(sim, node)


cdef void send_out(Sim* sim, Node* node, Job* job) noexcept nogil:
    if node.outbox.first == NULL:
        put_on_agenda(sim, node)
    append(&node.outbox, job)


cdef void pass_through(Sim* sim, Node* node, Job* job) noexcept nogil:
    take_in(sim, node, job)
    send_out(sim, node, job)


cdef inline bint can_refuse(Stop* stop) noexcept nogil:
    return stop.role == ENTERS or (stop.role == PASSES and stop.node.type == GATE)


cdef Exit* await_room(Sim* sim, Unit* unit) noexcept nogil:
    """Line the job just refused up at every node that stands in its way."""
    cdef Exit* exit = sim.plan
    cdef Stop* stop = exit.stops
    cdef Node* node
    exit.unit, exit.since, exit.order = unit, sim.now, take_number(sim)
    sim.refused += 1
    while stop != NULL:
        if can_refuse(stop):
            node = stop.node
            stop.earlier, stop.later = node.last_refused, NULL
            if node.first_refused == NULL:
                node.first_refused, node.top_refused = stop, -INFINITY
            else:
                node.last_refused.later = stop
            node.last_refused = stop
            node.top_refused = max(node.top_refused, stop.labels.priority)
        stop = stop.next
    return exit


cdef inline void stop_awaiting(Sim* sim, Exit* exit) noexcept nogil:
    cdef Stop* stop = exit.stops
    sim.refused -= 1
    while stop != NULL:
        if can_refuse(stop):
            if stop.earlier == NULL:
                stop.node.first_refused = stop.later
            else:
                stop.earlier.later = stop.later
            if stop.later == NULL:
                stop.node.last_refused = stop.earlier
            else:
                stop.later.earlier = stop.earlier
        stop = stop.next


cdef bint try_again(Sim* sim, Exit* exit) noexcept nogil:
    """Move a refused job if it can go now."""
    cdef Node* sender = exit.sender
    cdef Unit* unit = exit.unit
    cdef Job* job = exit.job
    cdef Stop* way = exit.stops
    cdef bint overflows = False
    if is_closed_gate(sender):
        return False
    while way != NULL and not (way.role == ENTERS and is_open_way(sim, way)):
        overflows |= may_overflow(way)
        way = way.next
    if way == NULL and not overflows:
        return False
    stop_awaiting(sim, exit)
    cdef Node* destination = take_exit(sim, exit, way if way != NULL else overflow(sim, exit))
    sender.held_up = NULL
    if sender.outbox.first != NULL or (unit == NULL and sender.first_refused != NULL):
        put_on_agenda(sim, sender)
    depart(sim, sender, unit, job, destination)
    return True


cdef void hold_refused(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The job, which is on no unit, has just been refused."""
    if node.type == SOURCE and not (<Source*>node).blocks:
        close_exit(sim, sim.plan)
        lose(sim, <Source*>node, job)
    elif node.features & IN_ORDER:
        node.held_up = await_room(sim, NULL)
    else:
        await_room(sim, NULL)


cdef bint send_next(Sim* sim, Node* node) noexcept nogil:
    cdef Node* destination
    cdef Job* job
    if node.held_up != NULL:
        return node.type == GATE and try_again(sim, node.held_up)
    if node.outbox.first == NULL or is_closed_gate(node):
        return False
    job = pop_first(&node.outbox)
    if node.type == SPLIT:
        destination = place_by(sim, node, job, job.ties.route)
    else:
        destination = place(sim, node, job)
    if destination == NULL:
        hold_refused(sim, node, job)
    else:
        depart(sim, node, NULL, job, destination)
    return True


cdef inline bint wake_oldest(Sim* sim, Node* node) noexcept nogil:
    cdef Stop* stop = node.first_refused
    cdef double top = -INFINITY
    if stop == NULL or not has_room(sim, node, NULL):
        return False
    while stop != NULL:
        if try_again(sim, stop.exit):
            return True
        top = max(top, stop.labels.priority)
        stop = stop.later
    node.top_refused = top
    return False


cdef inline void work_agenda(Sim* sim) noexcept nogil:
    """Move one job for the node on top, or strike the node off."""
    cdef Node* node = (<Node**>sim.agenda.items)[sim.agenda.size - 1]
    if (node.path == GENERAL and send_next(sim, node)) or wake_oldest(sim, node):
        sim.moves += 1
        if node.type != SERVER and not node.features & MAKES_JOBS:
            stand_still(sim, node)
    else:
        sim.agenda.size -= 1
