# The route `least`: the node with the least work ahead of a newcomer.

cdef inline bint is_up(Sim* sim, Node* node) noexcept nogil:
    return node.type.is_up == NULL or node.type.is_up(sim, node)


cdef double load_of(Sim* sim, Node* node, Counted counts, double extra) noexcept nogil:
    """Weights are whole numbers where they can be, and one division keeps ties exact."""
    if counts != COUNTS_WORK:
        return others_at(node, counts, NULL) + extra
    cdef double units = 1 if node.type.parallel_units == NULL else node.type.parallel_units(node)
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
            only_up |= is_up(sim, least.branches[i].node)
    for i in range(least.count):
        node = least.branches[i].node
        if only_up and not is_up(sim, node):
            continue
        load = load_of(sim, node, least.counts, sim.weights[least.extras[i]])
        if best == NULL or load < lowest or (
            load == lowest and least.counts == COUNTS_WORK and is_emptier(node, best.node)
        ):
            best, lowest = least.branches[i], load
    return best


cdef inline bint is_emptier(Node* node, Node* other) noexcept nogil:
    """Among nodes that serve nobody, fewer jobs break a tie."""
    if node.type.parallel_units != NULL or other.type.parallel_units != NULL:
        return False
    return node.present < other.present


cdef Value* lowest_scoring(Sim* sim, Value* least, Node* node, Job* job) noexcept nogil:
    """`least` with a `score`. The first listed wins a tie."""
    cdef Value* best = NULL
    cdef double score, lowest = 0
    cdef bint only_up = False
    cdef int32_t i
    for i in range(least.count if least.available else 0):
        only_up |= is_up(sim, least.branches[i].node)
    for i in range(least.count):
        sim.there = least.branches[i].node
        if not only_up or is_up(sim, sim.there):
            score = evaluate_number(sim, least.subject, node, job)
            if best == NULL or score < lowest:
                best, lowest = least.branches[i], score
    sim.there = NULL
    return best
