# How a job finds its destination.
#
# The destination is chosen once. Mostly that is one node with room, and `find_destination` returns
# it. Otherwise the choice is written down as a PendingMove, a tree of hops: the junctions, gates
# and servers that the job would pass or turn away from, with the nodes it may enter as leaves.
# Looking ahead changes neither the job nor any node. Where `set` or `next` would change the job,
# it changes a preview of it. Nothing takes effect until one leaf has room and the move is made.

cdef enum:
    DEEPEST_FIRST = 200
    MOST_HOPS = 1000000

cdef enum HopKind:
    ENTERS
    PASSES
    BALKS
    OVERFLOWS
    AWAITS       # room at the destination, before a carrier is asked to take it there
    TAKES_STEP   # this and the next two have a preview of their own
    TAKES_SET
    TAKES_TRIP

cdef struct Hop:
    Hop* next      # of the same move, in the order of choice
    Hop* parent
    PendingMove* move
    Node* node
    Job* job       # as it will be here: itself, or a preview
    HopKind kind
    Hop* earlier   # among those that `node` has refused
    Hop* later

cdef struct PendingMove:
    Hop* hops
    Hop* last
    Node* sender   # NULL once the move is closed
    Unit* unit     # that the job blocks, if any
    Job* job
    Value* on_leave  # to run when the move is made
    double since
    int64_t order
    int32_t size


cdef inline Node* find_destination(Sim* sim, Node* sender, Job* job) noexcept nogil:
    """Where the job goes now, or NULL if it is refused: then `sim.refusal` holds its choice."""
    cdef Node* node = sender.target
    if node == NULL:
        if sender.targets.value == NULL:
            return leave_by(sim, sender, job, sender.route)
        node = sim.nodes[<int64_t>next_draw(sim, &sender.targets, sender, job)]
    return try_node(sim, sender, job, node)


cdef inline Node* try_node(Sim* sim, Node* sender, Job* job, Node* node) noexcept nogil:
    if node.features & (LIMITED | LOOKS_AHEAD):
        if node.features & LOOKS_AHEAD:
            return plan_move(sim, sender, job, NULL, node, NULL)
        if not (has_room(sim, node, job) or node == job.node):
            plan_wait(sim, sender, job, node)
            return NULL
    return node


cdef inline Node* leave_by(Sim* sim, Node* sender, Job* job, Value* route) noexcept nogil:
    """`find_destination` for any route. A node with `on_leave` has no `target`, and comes here."""
    if sender.on_leave == NULL:
        return follow_route(sim, sender, job, route)
    return plan_move(sim, sender, job, route, NULL, sender.on_leave)


cdef Node* follow_route(Sim* sim, Node* sender, Job* job, Value* route) noexcept nogil:
    if route.form >= MIX:
        route = select_leaf(sim, route, sender, job)
    if route.form == FIRST:
        return plan_move(sim, sender, job, route, NULL, NULL)
    cdef Node* node = take_next_step(sim, sender, job) if route.form == NEXT else route.node
    return try_node(sim, sender, job, node)


cdef inline PendingMove* new_move(Sim* sim, Node* sender, Job* job) noexcept nogil:
    cdef PendingMove* move = <PendingMove*>pool_take(sim, &sim.moves)
    move.hops, move.sender, move.job, move.size, move.on_leave = NULL, sender, job, 0, NULL
    return move


cdef void plan_wait(Sim* sim, Node* sender, Job* job, Node* node) noexcept nogil:
    sim.refusal = new_move(sim, sender, job)
    add_hop(sim, sim.refusal, NULL, node, ENTERS)


cdef Node* plan_move(
    Sim* sim, Node* sender, Job* job, Value* route, Node* node, Value* on_leave
) noexcept nogil:
    cdef PendingMove* move = new_move(sim, sender, job)
    move.on_leave = on_leave
    cdef Hop* leaf = look_ahead(sim, move, NULL, route, node, 0, NULL)
    if leaf == NULL:
        leaf = overflow(sim, move)
    if leaf == NULL:
        sim.refusal = move
        return NULL
    return make_move(sim, move, leaf)


cdef inline Hop* add_hop(
    Sim* sim, PendingMove* move, Hop* parent, Node* node, HopKind kind
) noexcept nogil:
    cdef Hop* hop = <Hop*>pool_take(sim, &sim.hops)
    hop.next, hop.parent, hop.move, hop.node, hop.kind = NULL, parent, move, node, kind
    hop.job = job_at(move, parent)
    if move.hops == NULL:
        move.hops = hop
    else:
        move.last.next = hop
    move.last = hop
    move.size += 1
    if rarely(move.size > MOST_HOPS + 2 * sim.node_count):
        abort_run(sim, ENDLESS_ROUTE, node, 0)
    return hop


cdef inline Job* job_at(PendingMove* move, Hop* hop) noexcept nogil:
    return move.job if hop == NULL else hop.job


cdef Hop* add_preview(
    Sim* sim, PendingMove* move, Hop* parent, Node* node, HopKind kind
) noexcept nogil:
    cdef Hop* hop = add_hop(sim, move, parent, node, kind)
    hop.job = clone(sim, &sim.previews, hop.job)
    hop.job.node, hop.job.window = move.job.node, counts_in_wip(move.job)
    return hop


cdef Hop* look_ahead(
    Sim* sim, PendingMove* move, Hop* parent, Value* route, Node* node, int depth, Node* origin
) noexcept nogil:
    """Follow `route`, or go to `node`, and return the first leaf that has room, if any.
    `origin` is the node whose carrier will take the job to its destination, or NULL."""
    cdef Node* here
    cdef Hop* leaf
    cdef int32_t i
    while True:
        if route != NULL:
            here = move.sender if parent == NULL else parent.node
            if rarely(here.via != NULL) and route == here.route:
                origin, route = here, route.branches[0]
            route = select_leaf(sim, route, here, job_at(move, parent))
            if route.form == FIRST:
                if depth == DEEPEST_FIRST:
                    abort_run(sim, ENDLESS_ROUTE, here, 0)
                for i in range(route.count):
                    leaf = look_ahead(sim, move, parent, route.branches[i], NULL, depth + 1, origin)
                    if leaf != NULL:
                        return leaf
                return NULL
            node = route.node
            if route.form == NEXT:
                parent = add_preview(sim, move, parent, here, TAKES_STEP)
                node = take_next_step(sim, here, parent.job)
        if rarely(origin != NULL) and not is_on_the_way(origin, node):
            if needs_trip(sim, origin, node):
                parent, node = plan_trip(sim, move, parent, origin, node, depth > 0), origin.via
            origin = NULL
        if not node.features & LOOKS_AHEAD:
            break
        if node.features & PASSABLE:
            if node.changes != NULL:
                parent = add_preview(sim, move, parent, node, TAKES_SET)
                parent.job.entered = sim.now
                assign(sim, node.changes, node, parent.job)
            parent, route = add_hop(sim, move, parent, node, PASSES), node.route
        elif balks(sim, node, job_at(move, parent)):
            parent, route = add_hop(sim, move, parent, node, BALKS), queue_of(node).balk_route
        else:
            if node.features & ROOM_DEPENDS_ON_JOB:
                parent = add_preview(sim, move, parent, node, TAKES_SET)
                prepare(sim, node, parent.job)
            break
    leaf = add_hop(sim, move, parent, node, ENTERS)
    return leaf if can_enter(sim, leaf) else NULL


cdef inline bint can_enter(Sim* sim, Hop* leaf) noexcept nogil:
    """A node never refuses a job that it sends to itself."""
    if leaf.parent != NULL and not gates_open(sim, leaf):
        return False
    return has_room(sim, leaf.node, leaf.job) or leaf.node == leaf.move.job.node


cdef inline bint is_gate(const Hop* hop) noexcept nogil:
    return (hop.kind == PASSES and hop.node.features & GUARDED) or hop.kind == AWAITS


cdef inline bint is_open(Sim* sim, Hop* gate) noexcept nogil:
    if gate.kind == AWAITS:
        return takes_jobs_now(sim, gate.node)
    return gate.node.type.lets_pass(sim, gate.node, gate.job)


cdef bint gates_open(Sim* sim, Hop* leaf) noexcept nogil:
    cdef Hop* hop = leaf.parent
    while hop != NULL and (not is_gate(hop) or is_open(sim, hop)):
        hop = hop.parent
    return hop == NULL


cdef inline bint may_overflow(Sim* sim, Hop* hop) noexcept nogil:
    return hop.kind == ENTERS and overflow_of(hop.node) != NULL and gates_open(sim, hop)


cdef Hop* overflow(Sim* sim, PendingMove* move) noexcept nogil:
    """No leaf has room: the first that has an overflow sends the job there, and so on."""
    cdef Hop* hop = move.hops
    cdef Hop* turn = NULL
    cdef Hop* leaf
    while hop != NULL:
        if may_overflow(sim, hop):
            # A job that does not enter does not take the server's `set`.
            turn = hop.parent.parent if hop.node.features & ROOM_DEPENDS_ON_JOB else hop.parent
            hop = turn = add_hop(sim, move, turn, hop.node, OVERFLOWS)
            leaf = look_ahead(sim, move, turn, overflow_of(turn.node), NULL, 0, NULL)
            if leaf != NULL:
                return leaf
        hop = hop.next
    if turn != NULL:
        abort_run(sim, NO_ROOM_ASIDE, turn.node, 0)
    return NULL


cdef inline Node* make_move(Sim* sim, PendingMove* move, Hop* leaf) noexcept nogil:
    """Let the hops on the way to a leaf take effect, and return the destination."""
    cdef Node* destination = leaf.node
    cdef Job* job = move.job
    cdef Hop* hop = leaf.parent
    if rarely(sim.has_logic):
        act_along(sim, move, leaf)
    else:
        if leaf.job != job:
            copy_attributes(sim, job, leaf.job)
        while hop != NULL:
            count_hop(sim, hop, job)
            hop = hop.parent
    close_move(sim, move)
    return destination


cdef inline void count_hop(Sim* sim, Hop* hop, Job* job) noexcept nogil:
    if hop.kind == PASSES:
        hop.node.type.pass_job(sim, hop.node, job)
    elif hop.kind == BALKS or hop.kind == OVERFLOWS:
        turn_away(sim, hop.node, job, BALKED if hop.kind == BALKS else OVERFLOWED)


cdef inline void close_move(Sim* sim, PendingMove* move) noexcept nogil:
    cdef Hop* hop
    while move.hops != NULL:
        hop = move.hops
        move.hops = hop.next
        if hop.kind >= TAKES_STEP:
            pool_return(&sim.previews, hop.job)
        pool_return(&sim.hops, hop)
    move.sender = NULL
    pool_return(&sim.moves, move)


cdef void send_aside(Sim* sim, Node* sender, Job* job, Value* route) noexcept nogil:
    """Send a job that has left its node along a route that always has room."""
    cdef Node* destination = follow_route(sim, sender, job, route)
    if destination == NULL:
        abort_run(sim, NO_ROOM_ASIDE, sender, 0)
    deliver_to(sim, destination, job)
