# The junction: jobs pass it in no time, and it holds none.

cdef struct Junction:
    Node node
    bint is_room  # a server names it in `leaves`, so it counts jobs as inside until they start


cdef int read_rooms(Reader reader, NodeSet* rooms, junctions) except -1:
    cdef int32_t i
    read_node_set(reader, rooms, junctions, JUNCTION)
    for i in range(rooms.count):
        (<Junction*>rooms.nodes[i]).is_room = True
    return 0


cdef void pass_junction(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Hold* hold
    node.completed += 1
    if (<Junction*>node).is_room:
        hold = hold_on(sim, job, node)
        if hold.amount == 0:
            hold.amount = 1
            leave_room(sim, node, -1)


cdef void leave_room(Sim* sim, Node* node, int64_t jobs) noexcept nogil:
    node.present -= jobs
    note_change(sim, node)
    level_add(&node.level, sim.now, -jobs)


cdef Junction a_junction
cdef NodeType* JUNCTION = node_type(
    "junction", &a_junction, sizeof(Junction), LOOKS_AHEAD | PASSABLE
)
JUNCTION.pass_job, JUNCTION.take_back = pass_junction, leave_room
figure(JUNCTION, "entered", "count", read_count, &a_junction.node.completed)
level_figures(JUNCTION, "inside", &a_junction.node.level)
