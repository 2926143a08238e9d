# The table of operations of a type of node. Each file in `nodes` fills one in. All other code
# reaches a node through it, except for the hot paths in nodes/dispatch.pxi.

cdef enum:
    MOST_FIGURES = 48

ctypedef void (*NodeAction)(Sim* sim, Node* node) noexcept nogil
ctypedef void (*JobAction)(Sim* sim, Node* node, Job* job) noexcept nogil
ctypedef void (*AmountAction)(Sim* sim, Node* node, int64_t amount) noexcept nogil
ctypedef bint (*NodeTest)(Sim* sim, Node* node) noexcept nogil
ctypedef bint (*JobTest)(Sim* sim, Node* node, Job* job) noexcept nogil

cdef struct NodeType:
    size_t size
    void* prototype  # a blank node, by whose members the figures are declared
    int features     # that every node of the type has
    bint has_route   # `to`
    bint has_queue   # a Queue follows the Node
    bint is_carrier  # it can be named in `via`
    bint sets_on_exit  # `set` applies to the jobs that it lets out, not to those that enter
    bint exit_is_not_room  # a job can leave without making room, which matters to deadlocks
    bint moves_take_time   # so its moves cannot go round for ever in one instant

    # Loading and starting. `read` pops the keys that it knows from the node's row.
    int (*read)(Reader reader, Node* node, dict row) except -1
    NodeAction reset  # before a run
    NodeAction start  # at time 0, once all nodes are reset

    # Moving jobs
    JobTest has_room  # asked if LIMITED. With no job: whether there may be room for any job.
    JobAction prepare  # if ROOM_DEPENDS_ON_JOB: work out what, other than needs, it depends on
    JobAction enter   # NULL if no job may be sent here. It must send no job on.
    NodeTest send_next  # try to send on a job that is ready; returns whether there was one
    JobAction refused   # the job just sent, which is on no unit, has found no room
    void (*leave)(Sim* sim, Node* node, Unit* unit, Job* job, Node* destination) noexcept nogil
    JobAction pass_job  # if PASSABLE: the job goes by without entering
    JobTest lets_pass   # if GUARDED
    Job* (*next_to_leave)(Sim* sim, Node* node) noexcept nogil  # if GUARDED; NULL if none may
    void (*give_up)(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil  # if RENEGES
    AmountAction take_back  # what a job held

    # Being on duty
    AmountAction set_available  # units, capacity, or 1 or 0 for a shift
    AmountAction adjust         # between steps
    NodeAction start_work
    NodeAction end_instant      # if it asks to be woken then
    void (*failure_changed)(Sim* sim, Unit* unit) noexcept nogil  # it has failed or is repaired
    NodeTest is_up
    double (*parallel_units)(Node* node) noexcept nogil  # NULL if it serves nobody

    # Logic
    AmountAction make  # jobs, for the action of that name
    StateReader states[STATE_COUNT]  # NULL for what the type does not have

    # Figures, problems and deadlocks
    int32_t figure_count
    Figure figures[MOST_FIGURES]
    int32_t counter_count
    size_t counters[MOST_FIGURES]  # the offsets of what a new window sets to 0
    int32_t level_count
    size_t levels[MOST_FIGURES]
    NodeAction clear_figures   # others than those counters and levels
    NodeAction update_figures  # before they are read
    NodeAction note_states     # its units and levels, in the journal; NULL if it has none
    NodeTest is_overloaded
    NodeAction add_waits       # what the node waits on before it can make room
    int64_t (*job_waits_on)(Sim* sim, Node* node, Job* job) noexcept nogil  # a vertex

cdef dict TYPES_BY_NAME = {}  # their addresses
cdef dict TYPE_NAMES = {}


cdef NodeType* node_type(str name, void* prototype, size_t size, int features) except NULL:
    """A new type, which behaves as one that passes each job on in no time."""
    cdef NodeType* type = <NodeType*>calloc(1, sizeof(NodeType))
    if type == NULL:
        raise MemoryError
    TYPES_BY_NAME[name], TYPE_NAMES[<size_t>type] = <size_t>type, name
    NODE_FIGURES[name], NODE_TALLIES[name], NODE_LEVELS[name] = {}, {}, {}
    NODE_STATES[name] = []
    type.size, type.prototype, type.features, type.has_route = size, prototype, features, True
    type.reset = type.start = type.start_work = do_nothing
    type.clear_figures = type.update_figures = do_nothing
    type.enter, type.send_next, type.leave = pass_through, send_from_outbox, leave_node
    type.refused, type.add_waits = hold_refused, add_exit_waits
    declare_common_states(type)
    return type


cdef void do_nothing(Sim* sim, Node* node) noexcept nogil:
    pass
