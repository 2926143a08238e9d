# A graph of who waits on whom, and the circles in it that can never move.
#
# A vertex can move once the vertices that it waits on and that can move give it the weight it
# lacks. That covers "any of" (room), "all of" (needs) and "enough of" (holders of a resource).

from libc.math cimport fmin
from libc.stdlib cimport qsort

cdef enum:
    CAN_MOVE = -1  # in place of a vertex

cdef struct Vertex:
    Node* node
    int64_t lacks      # the weight that it still needs in order to move
    int64_t first_in   # chains the waits on it
    int64_t first_out
    int64_t waiters    # on it, and those it waits on, that are not struck out
    int64_t awaited
    int64_t next       # on the stack of vertices to free or strike out
    int64_t parent     # in the union of its circle
    double stuck_since  # infinite if it can move; nan until it is freed
    bint struck

cdef struct Wait:
    int64_t waiter
    int64_t awaited
    int64_t next_in
    int64_t next_out
    int64_t weight
    double since

# One node of one deadlock.
cdef struct CircleMember:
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
    vertex[0] = Vertex(node, lacks, -1, -1, 0, 0, -1, index, NAN, False)
    return index


cdef void add_wait(
    Sim* sim, int64_t waiter, int64_t awaited, int64_t weight, double since
) noexcept nogil:
    if awaited == CAN_MOVE:
        vertex_at(sim, waiter).lacks -= weight
    else:
        (<Wait*>vector_extend(sim, &sim.graph.waits, sizeof(Wait)))[0] = Wait(
            waiter, awaited, -1, -1, weight, since
        )


cdef int compare_waits(const void* one, const void* other) noexcept nogil:
    cdef double a = (<const Wait*>one).since, b = (<const Wait*>other).since
    return (a < b) - (a > b)


cdef void link_waits(Sim* sim) noexcept nogil:
    """Put the latest first, and chain those of each vertex."""
    cdef Vertex* tail
    cdef Vertex* head
    cdef Wait* wait
    cdef int64_t index
    qsort(sim.graph.waits.items, sim.graph.waits.size, sizeof(Wait), compare_waits)
    for index in range(sim.graph.waits.size):
        wait = wait_at(sim, index)
        tail, head = vertex_at(sim, wait.waiter), vertex_at(sim, wait.awaited)
        wait.next_in, wait.next_out = head.first_in, tail.first_out
        head.first_in = tail.first_out = index
        head.waiters += 1
        tail.awaited += 1


cdef inline void push_vertex(Sim* sim, int64_t index) noexcept nogil:
    vertex_at(sim, index).next, sim.graph.stack = sim.graph.stack, index


cdef inline Vertex* pop_vertex(Sim* sim) noexcept nogil:
    cdef Vertex* vertex = vertex_at(sim, sim.graph.stack)
    sim.graph.stack = vertex.next
    return vertex


cdef void give_weight(Sim* sim, int64_t index, int64_t weight, double time) noexcept nogil:
    cdef Vertex* vertex = vertex_at(sim, index)
    vertex.lacks -= weight
    if vertex.lacks <= 0 and isnan(vertex.stuck_since):
        vertex.stuck_since = time
        push_vertex(sim, index)


cdef inline void end_wait(Sim* sim, Wait* wait, double time) noexcept nogil:
    give_weight(sim, wait.waiter, wait.weight, time)
    wait.weight = 0


cdef void free_waiters(Sim* sim, double time) noexcept nogil:
    cdef int64_t index
    while sim.graph.stack >= 0:
        index = pop_vertex(sim).first_in
        while index >= 0:
            end_wait(sim, wait_at(sim, index), time)
            index = wait_at(sim, index).next_in


cdef void date_vertices(Sim* sim) noexcept nogil:
    """Free all that can move, then undo the waits, latest first: a vertex has been stuck since
    the wait whose undoing frees it. So jobs that join a circle later do not change its time."""
    cdef Wait* wait
    cdef int64_t index
    for index in range(sim.graph.vertices.size):
        give_weight(sim, index, 0, INFINITY)
    free_waiters(sim, INFINITY)
    for index in range(sim.graph.waits.size):
        wait = wait_at(sim, index)
        end_wait(sim, wait, wait.since)
        free_waiters(sim, wait.since)


cdef inline void strike_if_loose(Sim* sim, int64_t index) noexcept nogil:
    cdef Vertex* vertex = vertex_at(sim, index)
    if not vertex.struck and (isinf(vertex.stuck_since) or not (vertex.waiters and vertex.awaited)):
        vertex.struck = True
        push_vertex(sim, index)


cdef void strike_out(Sim* sim) noexcept nogil:
    """Strike out all that can move, and all that only leads to or from a circle."""
    cdef Vertex* vertex
    cdef Wait* wait
    cdef int64_t index
    for index in range(sim.graph.vertices.size):
        strike_if_loose(sim, index)
    while sim.graph.stack >= 0:
        vertex = pop_vertex(sim)
        index = vertex.first_in
        while index >= 0:
            wait = wait_at(sim, index)
            vertex_at(sim, wait.waiter).awaited -= 1
            strike_if_loose(sim, wait.waiter)
            index = wait.next_in
        index = vertex.first_out
        while index >= 0:
            wait = wait_at(sim, index)
            vertex_at(sim, wait.awaited).waiters -= 1
            strike_if_loose(sim, wait.awaited)
            index = wait.next_out


cdef int64_t circle_of(Sim* sim, int64_t index) noexcept nogil:
    cdef Vertex* vertex = vertex_at(sim, index)
    while vertex.parent != index:
        index = vertex.parent = vertex_at(sim, vertex.parent).parent
        vertex = vertex_at(sim, index)
    return index


cdef void find_circles(Sim* sim) noexcept nogil:
    """A circle closed when the first of its vertices became stuck."""
    cdef Vertex* one
    cdef Vertex* other
    cdef CircleMember* found
    cdef Wait* wait
    cdef int64_t index, circle
    if sim.graph.waits.size == 0:
        return
    sim.graph.stack = -1
    link_waits(sim)
    date_vertices(sim)
    strike_out(sim)
    for index in range(sim.graph.waits.size):
        wait = wait_at(sim, index)
        if not (vertex_at(sim, wait.waiter).struck or vertex_at(sim, wait.awaited).struck):
            circle = circle_of(sim, wait.waiter)
            one, other = vertex_at(sim, circle), vertex_at(sim, circle_of(sim, wait.awaited))
            other.parent, one.stuck_since = circle, fmin(one.stuck_since, other.stuck_since)
    for index in range(sim.graph.vertices.size):
        one, circle = vertex_at(sim, index), circle_of(sim, index)
        if not one.struck and one.node != NULL:
            found = <CircleMember*>vector_extend(sim, &sim.graph.found, sizeof(CircleMember))
            found[0] = CircleMember(
                sim.rows.filled, circle, one.node.index,
                in_units(sim, vertex_at(sim, circle).stuck_since),
            )


cdef int take_circles(Sim* sim, dict deadlocks) except -1:
    """Add those found to {nodes: (the number of rows, the earliest closing)}."""
    cdef CircleMember* members = <CircleMember*>sim.graph.found.items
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
