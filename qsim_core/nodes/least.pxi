# The route `least`: the node with the least work ahead of a newcomer.

cdef bint is_up(Node* node) noexcept nogil:
    cdef Server* server = <Server*>node
    cdef int64_t i
    if not is_server(node):
        return True
    if server.on_duty == 0:
        return False
    for i in range(server.in_play):
        if not server.units[i].failed:
            return True
    return server.in_play < server.size


cdef double load_of(Sim* sim, Node* node, Count counts, double extra) noexcept nogil:
    """Weights are whole numbers where they can be, and one division keeps ties exact."""
    cdef double units = 1
    if counts != WORK:
        return others_at(node, counts, NULL) + extra
    if is_server(node):
        units = (<Server*>node).staff
    elif node.type == FLEET:
        units = (<Fleet*>node).size
    if units == 0:
        return INFINITY
    return (node.present * sim.weights[node.index] + extra * units) / units


cdef Value* least_loaded(Sim* sim, Value* least) noexcept nogil:
    cdef Value* best = NULL
    cdef double load, lowest = 0
    cdef bint only_up = False
    cdef Node* node
    cdef int32_t i
    if least.available:
        for i in range(least.count):
            only_up |= is_up(least.branches[i].node)
    for i in range(least.count):
        node = least.branches[i].node
        if only_up and not is_up(node):
            continue
        load = load_of(sim, node, least.counts, sim.weights[least.extras[i]])
        if best == NULL or load < lowest or (
            load == lowest and least.counts == WORK and is_emptier(node, best.node)
        ):
            best, lowest = least.branches[i], load
    return best


cdef inline bint is_emptier(Node* node, Node* other) noexcept nogil:
    """Among nodes that serve nobody, fewer jobs break a tie."""
    if is_server(node) or node.type == FLEET or is_server(other) or other.type == FLEET:
        return False
    return node.present < other.present
