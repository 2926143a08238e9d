# A graph of who waits on whom, and the circles in it that can never move.
#
# A vertex can move once the vertices that it waits on and that can move give it the weight it
# lacks. That covers "any of" (room), "all of" (needs) and "enough of" (holders of a resource).

cdef enum:
    CAN_MOVE = -1  # in place of a vertex

cdef struct Vertex:
    Node* node
    int64_t lacks
    int64_t first_in   # chains the waits on it
    int64_t first_out
    int64_t waiters    # that are still in play
    int64_t awaited
    int64_t next       # on the stack of vertices to strike out
    int64_t parent     # in the union of its circle
    double closed
    bint struck

cdef struct Wait:
    int64_t waiter
    int64_t awaited
    int64_t next_in
    int64_t next_out
    int64_t weight
    double since

# One node of one deadlock.
cdef struct Member:
    int64_t row
    int64_t circle
    int64_t node
    double closed

cdef struct WaitGraph:
    Vector vertices
    Vector waits
    Vector found
    int64_t stack


cdef inline Vertex* vertex_at(Sim* sim, int64_t index) noexcept nogil:
    return <Vertex*>sim.graph.vertices.items + index


cdef inline Wait* wait_at(Sim* sim, int64_t index) noexcept nogil:
    return <Wait*>sim.graph.waits.items + index


cdef int64_t add_vertex(Sim* sim, Node* node, int64_t lacks) noexcept nogil:
    cdef int64_t index = sim.graph.vertices.size
    cdef Vertex* vertex = <Vertex*>vector_extend(sim, &sim.graph.vertices, sizeof(Vertex))
    vertex[0] = Vertex(node, lacks, -1, -1, 0, 0, -1, index, 0, False)
    return index


cdef void add_wait(
    Sim* sim, int64_t waiter, int64_t awaited, int64_t weight, double since
) noexcept nogil:
    cdef Vertex* tail = vertex_at(sim, waiter)
    if awaited == CAN_MOVE:
        tail.lacks -= weight
        return
    cdef Vertex* head = vertex_at(sim, awaited)
    cdef Wait* wait = <Wait*>vector_extend(sim, &sim.graph.waits, sizeof(Wait))
    wait[0] = Wait(waiter, awaited, head.first_in, tail.first_out, weight, since)
    head.first_in = tail.first_out = sim.graph.waits.size - 1
    head.waiters += 1
    tail.awaited += 1


cdef inline void strike_if_free(Sim* sim, int64_t index, bint trimming) noexcept nogil:
    cdef Vertex* vertex = vertex_at(sim, index)
    cdef bint is_loose_end = vertex.waiters == 0 or vertex.awaited == 0
    if not vertex.struck and (is_loose_end if trimming else vertex.lacks <= 0):
        vertex.struck, vertex.next, sim.graph.stack = True, sim.graph.stack, index


cdef void strike_out(Sim* sim, bint trimming) noexcept nogil:
    """Strike out all that can move or, when trimming, all that only leads to or from a circle."""
    cdef Vertex* vertex
    cdef Wait* wait
    cdef int64_t index
    sim.graph.stack = -1
    for index in range(sim.graph.vertices.size):
        strike_if_free(sim, index, trimming)
    while sim.graph.stack >= 0:
        vertex = vertex_at(sim, sim.graph.stack)
        sim.graph.stack, index = vertex.next, vertex.first_in
        while index >= 0:
            wait = wait_at(sim, index)
            vertex_at(sim, wait.waiter).lacks -= wait.weight
            vertex_at(sim, wait.waiter).awaited -= 1
            strike_if_free(sim, wait.waiter, trimming)
            index = wait.next_in
        index = vertex.first_out
        while index >= 0:
            wait = wait_at(sim, index)
            vertex_at(sim, wait.awaited).waiters -= 1
            strike_if_free(sim, wait.awaited, trimming)
            index = wait.next_out


cdef int64_t circle_of(Sim* sim, int64_t index) noexcept nogil:
    cdef Vertex* vertex = vertex_at(sim, index)
    while vertex.parent != index:
        index = vertex.parent = vertex_at(sim, vertex.parent).parent
        vertex = vertex_at(sim, index)
    return index


cdef void find_circles(Sim* sim) noexcept nogil:
    """A circle closed when the last wait in it began."""
    cdef Vertex* one
    cdef Vertex* other
    cdef Wait* wait
    cdef int64_t index, circle
    strike_out(sim, False)
    strike_out(sim, True)
    for index in range(sim.graph.waits.size):
        wait = wait_at(sim, index)
        if not (vertex_at(sim, wait.waiter).struck or vertex_at(sim, wait.awaited).struck):
            circle = circle_of(sim, wait.waiter)
            one, other = vertex_at(sim, circle), vertex_at(sim, circle_of(sim, wait.awaited))
            other.parent, one.closed = circle, max(one.closed, other.closed, wait.since)
    for index in range(sim.graph.vertices.size):
        one, circle = vertex_at(sim, index), circle_of(sim, index)
        if not one.struck and one.node != NULL:
            (<Member*>vector_extend(sim, &sim.graph.found, sizeof(Member)))[0] = Member(
                sim.rows.filled, circle, one.node.index,
                in_units(sim, vertex_at(sim, circle).closed),
            )


cdef int take_circles(Sim* sim, dict deadlocks) except -1:
    """Add those found to {nodes: (the number of rows, the earliest closing)}."""
    cdef Member* members = <Member*>sim.graph.found.items
    cdef int64_t i
    circles = {}
    for i in range(sim.graph.found.size):
        circle = members[i].row, members[i].circle, members[i].closed
        circles.setdefault(circle, set()).add(members[i].node)
    sim.graph.found.size = 0
    last_row = {}
    for (row, _, closed), nodes in circles.items():
        nodes = tuple(sorted(nodes))
        count, earliest = deadlocks.get(nodes, (0, closed))
        deadlocks[nodes] = count + (last_row.get(nodes) != row), min(earliest, closed)
        last_row[nodes] = row
    return 0
