# How a job finds its destination, and waits for it if it has no room.
#
# The destination is chosen once. Mostly that is one node with room, and `place` returns it.
# Otherwise the choice is written down as a tree of stops: the junctions, open gates and
# servers that the job would pass or turn away from, with the nodes it may enter as leaves.
# Nothing takes effect until one leaf has room.

cdef enum:
    DEEPEST_FIRST = 200
    MOST_STOPS = 1000000

cdef enum Role:
    ENTERS
    PASSES
    BALKS
    OVERFLOWS
    RELABELS  # only carries a change of labels

cdef struct Stop:
    Stop* next      # of the same exit, in the order of choice
    Stop* up
    Exit* exit
    Node* node
    Job* labels     # the job as it will be here: itself, or a stand-in made at a RELABELS stop
    Role role
    Stop* earlier   # among those that `node` has refused
    Stop* later

cdef struct Exit:
    Stop* stops
    Stop* last
    Node* sender    # NULL once the exit is closed
    Unit* unit
    Job* job
    double since
    int64_t order
    int32_t size


cdef inline Node* place(Sim* sim, Node* sender, Job* job) noexcept nogil:
    """Where the job goes now, or NULL if it is refused: then `sim.plan` holds its choice."""
    cdef Node* node = sender.target
    if node == NULL:
        if sender.ways.value == NULL:
            return place_by(sim, sender, job, sender.route)
        node = sim.nodes[<int64_t>take(sim, &sender.ways, sender, job)]
    return try_node(sim, sender, job, node)


cdef inline Node* try_node(Sim* sim, Node* sender, Job* job, Node* node) noexcept nogil:
    if node.features & (LIMITED | INDIRECT):
        if node.features & INDIRECT:
            return plan_exit(sim, sender, job, NULL, node)
        if not (has_room(sim, node, job) or node == job.node):
            plan_wait(sim, sender, job, node)
            return NULL
    return node


cdef Node* place_by(Sim* sim, Node* sender, Job* job, Value* route) noexcept nogil:
    route = select(sim, route, sender, job)
    if route.form == FIRST:
        return plan_exit(sim, sender, job, route, NULL)
    cdef Node* node = next_step(sim, sender, job) if route.form == NEXT else route.node
    return try_node(sim, sender, job, node)


cdef inline Exit* new_exit(Sim* sim, Node* sender, Job* job) noexcept nogil:
    cdef Exit* exit = <Exit*>pool_take(sim, &sim.exits)
    exit.stops, exit.sender, exit.job, exit.size = NULL, sender, job, 0
    return exit


cdef void plan_wait(Sim* sim, Node* sender, Job* job, Node* node) noexcept nogil:
    sim.plan = new_exit(sim, sender, job)
    add_stop(sim, sim.plan, NULL, node, ENTERS)


cdef Node* plan_exit(Sim* sim, Node* sender, Job* job, Value* route, Node* node) noexcept nogil:
    cdef Exit* exit = new_exit(sim, sender, job)
    cdef Stop* way = explore(sim, exit, NULL, route, node, 0)
    if way == NULL:
        way = overflow(sim, exit)
    if way == NULL:
        sim.plan = exit
        return NULL
    return take_exit(sim, exit, way)


cdef inline Stop* add_stop(Sim* sim, Exit* exit, Stop* up, Node* node, Role role) noexcept nogil:
    cdef Stop* stop = <Stop*>pool_take(sim, &sim.stops)
    stop.next, stop.up, stop.exit, stop.node, stop.role = NULL, up, exit, node, role
    stop.labels = labels_at(exit, up)
    if exit.stops == NULL:
        exit.stops = stop
    else:
        exit.last.next = stop
    exit.last = stop
    exit.size += 1
    if rarely(exit.size > MOST_STOPS + 2 * sim.node_count):
        fail(sim, ENDLESS_ROUTE, node, 0)
    return stop


cdef inline Job* labels_at(Exit* exit, Stop* stop) noexcept nogil:
    return exit.job if stop == NULL else stop.labels


cdef Stop* relabel(Sim* sim, Exit* exit, Stop* up, Node* node) noexcept nogil:
    cdef Stop* stop = add_stop(sim, exit, up, node, RELABELS)
    stop.labels = clone(sim, stop.labels)
    stop.labels.node = exit.job.node
    stop.labels.number = 0  # tells a stand-in from a job
    return stop


cdef Stop* explore(
    Sim* sim, Exit* exit, Stop* up, Value* route, Node* node, int depth
) noexcept nogil:
    """Follow `route`, or go to `node`, and return the first leaf that has room, if any."""
    cdef Node* here
    cdef Stop* way
    cdef int32_t i
    while True:
        if route != NULL:
            here = exit.sender if up == NULL else up.node
            route = select(sim, route, here, labels_at(exit, up))
            if route.form == FIRST:
                if depth == DEEPEST_FIRST:
                    fail(sim, ENDLESS_ROUTE, here, 0)
                for i in range(route.count):
                    way = explore(sim, exit, up, route.branches[i], NULL, depth + 1)
                    if way != NULL:
                        return way
                return NULL
            node = route.node
            if route.form == NEXT:
                up = relabel(sim, exit, up, here)
                node = next_step(sim, here, up.labels)
        if not node.features & INDIRECT:
            break
        if node.type == JUNCTION or node.type == GATE:
            if node.changes != NULL:
                up = relabel(sim, exit, up, node)
                assign(sim, node.changes, node, up.labels)
            up, route = add_stop(sim, exit, up, node, PASSES), node.route
        elif is_server(node) and balks(sim, <Server*>node, labels_at(exit, up)):
            up, route = add_stop(sim, exit, up, node, BALKS), (<Server*>node).balk_route
        else:
            if node.features & PICKY:
                up = relabel(sim, exit, up, node)
                prepare(sim, node, up.labels)
            break
    way = add_stop(sim, exit, up, node, ENTERS)
    return way if is_open_way(sim, way) else NULL


cdef inline bint is_open_way(Sim* sim, Stop* leaf) noexcept nogil:
    if leaf.up != NULL and not gates_open(leaf):
        return False
    return has_room(sim, leaf.node, leaf.labels) or leaf.node == leaf.exit.job.node


cdef bint gates_open(Stop* leaf) noexcept nogil:
    cdef Stop* stop = leaf.up
    while stop != NULL and not is_closed_gate(stop.node):
        stop = stop.up
    return stop == NULL


cdef inline bint may_overflow(Stop* stop) noexcept nogil:
    if stop.role != ENTERS or not stop.node.features & INDIRECT or not is_server(stop.node):
        return False
    return (<Server*>stop.node).overflow != NULL and gates_open(stop)


cdef Stop* overflow(Sim* sim, Exit* exit) noexcept nogil:
    """No leaf has room: the first that has an overflow sends the job there, and so on."""
    cdef Stop* stop = exit.stops
    cdef Stop* turn = NULL
    cdef Stop* way
    while stop != NULL:
        if may_overflow(stop):
            # A job that does not enter does not take the server's `set`.
            turn = stop.up.up if stop.node.features & PICKY else stop.up
            stop = turn = add_stop(sim, exit, turn, stop.node, OVERFLOWS)
            way = explore(sim, exit, turn, (<Server*>turn.node).overflow, NULL, 0)
            if way != NULL:
                return way
        stop = stop.next
    if turn != NULL:
        fail(sim, NO_ROOM_ASIDE, turn.node, 0)
    return NULL


cdef inline Node* take_exit(Sim* sim, Exit* exit, Stop* way) noexcept nogil:
    """Let the stops on the way take effect, and return the destination."""
    cdef Node* destination = way.node
    cdef Job* job = exit.job
    cdef Stop* stop = way.up
    if way.labels != job:
        copy_labels(sim, job, way.labels)
    while stop != NULL:
        if stop.role == PASSES:
            pass_junction(sim, stop.node, job)
        elif stop.role != RELABELS:
            turn_away(sim, <Server*>stop.node, job, BALKED if stop.role == BALKS else OVERFLOWED)
        stop = stop.up
    close_exit(sim, exit)
    return destination


cdef inline void close_exit(Sim* sim, Exit* exit) noexcept nogil:
    cdef Stop* stop
    while exit.stops != NULL:
        stop = exit.stops
        exit.stops = stop.next
        if stop.role == RELABELS:
            stop.labels.node = NULL
            free_job(sim, stop.labels)
        pool_return(&sim.stops, stop)
    exit.sender = NULL
    pool_return(&sim.exits, exit)


cdef void send_aside(Sim* sim, Node* sender, Job* job, Value* route) noexcept nogil:
    """Send a job that has left its node along a route that always has room."""
    cdef Node* destination = place_by(sim, sender, job, route)
    if destination == NULL:
        fail(sim, NO_ROOM_ASIDE, sender, 0)
    deliver_anywhere(sim, destination, job)
