# What expressions can read of a node, such as `desk.waiting`. Each type declares its own.

cpdef enum State:
    STATE_WAITING
    STATE_PRESENT
    STATE_ARRIVED
    STATE_COMPLETED
    STATE_COUNT_OF_SINK
    STATE_BUSY
    STATE_IDLE
    STATE_UP
    STATE_UNITS
    STATE_IN_USE
    STATE_FREE
    STATE_CAPACITY
    STATE_COUNT

# `job` is the one that asks, which never counts itself; or NULL.
ctypedef double (*StateReader)(Sim* sim, Node* node, Job* job) noexcept nogil

NODE_STATES = {}  # type: names
cdef dict STATES_BY_NAME = {
    name.removesuffix("_of_sink"): index
    for index, name in enumerate(member_names("State", "state_")[:-1])
}


cdef int state(NodeType* type, str name, StateReader read) except -1:
    if type.states[<int>STATES_BY_NAME[name]] == NULL:
        NODE_STATES[TYPE_NAMES[<size_t>type]].append(name)
    type.states[<int>STATES_BY_NAME[name]] = read
    return 0


cdef int declare_common_states(NodeType* type) except -1:
    state(type, "waiting", others_waiting)
    state(type, "present", others_present)
    state(type, "arrived", arrived_since_start)
    return state(type, "completed", completed_since_start)


cdef inline double read_state(Sim* sim, Node* node, int32_t which, Job* job) noexcept nogil:
    """nan if the node has no such state."""
    cdef StateReader read = node.type.states[which]
    return NAN if read == NULL else read(sim, node, job)


cdef double others_waiting(Sim* sim, Node* node, Job* job) noexcept nogil:
    if job != NULL and job == sim.scanned and job.node == node and not node.features & ALL_WAIT:
        return node.waiting - 1
    return others_at(node, COUNTS_WAITING, job)


cdef double others_present(Sim* sim, Node* node, Job* job) noexcept nogil:
    return others_at(node, COUNTS_PRESENT, job)


cdef double arrived_since_start(Sim* sim, Node* node, Job* _) noexcept nogil:
    return node.entries + (sim.entering == node)


cdef double completed_since_start(Sim* sim, Node* node, Job* _) noexcept nogil:
    return node.completed_before + node.completed
