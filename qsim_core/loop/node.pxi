# What every node has, and the calls that hand a job to whichever type of node it is.

cdef enum NodeType:
    SOURCE
    BURST
    SERVER
    SHARER  # a server with the discipline `sharing`
    DELAY
    JUNCTION
    SINK
    RESOURCE
    CONVEYOR
    FLEET
    GATE
    SEIZE
    RELEASE
    SPLIT
    JOIN
    COMBINE
    SEPARATE

# Hot functions take these as an argument. They are inlined once with none set, once for each of
# the two common sets at the end and once in full, so a node pays only for what it uses.
# That gains 10 to 14% on plain networks and lines.
cdef enum Feature:
    LIMITED = 1 << 0      # may refuse a job
    STALLS = 1 << 1       # has units that are neither free nor working
    BREAKS = 1 << 2
    SCHEDULED = 1 << 3
    PAUSES = 1 << 4       # a drop in the schedule interrupts jobs
    RANKED = 1 << 5       # keeps its waiting line in an ordered set
    NEEDS = 1 << 6
    PREEMPTS = 1 << 7
    VICTIMS = 1 << 8      # its jobs may be pre-empted, by it or by a resource
    RENEGES = 1 << 9
    SETUPS = 1 << 10
    JOCKEYS = 1 << 11
    LEAVES = 1 << 12
    OWN_SERVICE = 1 << 13  # a job may bring its service time
    SETS = 1 << 14
    WATCHED = 1 << 15     # by a measure, by figures per kind or by the log
    INDIRECT = 1 << 16    # a job bound for it may end up elsewhere, or must be looked at first
    PICKY = 1 << 17       # whether it has room depends on the job
    IN_ORDER = 1 << 18    # a refused job holds up those behind it
    ALL_WAIT = 1 << 19    # every job present counts as waiting
    MAKES_JOBS = 1 << 20
    LOGGED = 1 << 21
    NUMBERED = BREAKS | SETUPS | LOGGED  # it matters which unit a job gets
    LINE_FEATURES = LIMITED | STALLS | BREAKS
    DESK_FEATURES = LIMITED | STALLS | SCHEDULED | RANKED | RENEGES | WATCHED

# Which inlined copy serves a node.
cdef enum Path:
    PLAIN_SERVER
    LINE_SERVER
    DESK_SERVER
    PLAIN_SINK
    GENERAL

cdef struct Node:
    Path path
    int features
    int64_t present
    int64_t waiting
    int64_t places      # to wait in
    int64_t completed   # or whatever else the node counts first: made, entered, passed
    int64_t goal        # the count that ends the run; -1 if none
    Node* target        # if the route is just that
    Feed ways           # if it is a mix of nodes, their positions, drawn ahead (3% on a ring)
    Value* route
    Stop* first_refused
    Stop* last_refused
    double top_refused  # no refused job has a higher priority

    NodeType type
    int32_t index
    JobList outbox      # jobs that are ready to leave and have not yet tried
    Exit* held_up       # the refused job of a node that sends in order
    Level level         # of those present; for a fleet of those waiting
    Assignment* changes  # `set`
    Watch* watches[MOMENT_COUNT]
    Tallied** by_kind   # for each kind its tally of waits, then of responses or cycles
    Timetable* timetable
    Node* next_stirred
    bint stirred

cdef enum:
    EVERY_RESOURCE = -1

cdef struct NodeSet:
    int32_t count  # or EVERY_RESOURCE
    Node** nodes


cdef bint includes(const NodeSet* nodes, const Node* node) noexcept nogil:
    cdef int32_t i
    for i in range(nodes.count):
        if nodes.nodes[i] == node:
            return True
    return nodes.count == EVERY_RESOURCE and node.type == RESOURCE


cdef void choose_path(Node* node) noexcept nogil:
    if node.type == SERVER and not node.features & ~LINE_FEATURES:
        node.path = LINE_SERVER if node.features else PLAIN_SERVER
    elif node.type == SERVER and not node.features & ~DESK_FEATURES:
        node.path = DESK_SERVER
    else:
        node.path = PLAIN_SINK if node.type == SINK and not node.features else GENERAL


cdef inline void count_in(Sim* sim, Node* node, Job* job, int features) noexcept nogil:
    node.present += 1
    job.node, job.entered = node, sim.now
    if features & WATCHED:
        watch_entry(sim, node, job)


cdef inline void count_out(
    Sim* sim, Node* node, Job* job, Outcome outcome, int features
) noexcept nogil:
    node.present -= 1
    job.node = NULL
    if features & WATCHED:
        watch_exit(sim, node, job, outcome)


cdef inline void count_waiting(
    Sim* sim, Node* node, Job* job, int change, int features
) noexcept nogil:
    node.waiting += change
    if features & WATCHED:
        watch_level(sim, node, IS_WAITING, job.entry_kind, change)


cdef inline void count_completed(Sim* sim, Node* node) noexcept nogil:
    node.completed += 1
    if rarely(node.completed == node.goal) and sim.warm:
        sim.goal_reached, sim.barrier = True, 0


cdef inline void take_in(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Take a job into a node whose level counts those present."""
    count_in(sim, node, job, node.features)
    level_add(&node.level, sim.now, 1)


cdef inline void let_go(Sim* sim, Node* node, Job* job) noexcept nogil:
    count_out(sim, node, job, COMPLETED, node.features)
    level_add(&node.level, sim.now, -1)


cdef void prepare(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Apply the node's `set`, and work out the rank of the job's claim there."""
    assign(sim, node.changes, node, job)
    if node.features & NEEDS:
        job.rank = rank_for(sim, claimant_of(node), job)
    job.prepared = node


cdef inline bint has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    if node.path == LINE_SERVER:
        return node.waiting < node.places or (<Server*>node).count[<int>FREE] > 0
    return has_room_for(sim, node, job)


cdef bint has_room_for(Sim* sim, Node* node, Job* job) noexcept nogil:
    """With no job: whether there may be room for any of those refused."""
    if not node.features & LIMITED:
        return True
    if node.type == SERVER:
        return node.waiting < node.places or starts_at_once(sim, <Server*>node, job)
    if node.type == SHARER:
        return node.present - (<Server*>node).on_duty < node.places
    if node.type == CONVEYOR:
        return belt_has_room(sim, <Conveyor*>node)
    if node.type == FLEET:
        return node.waiting < node.places or node.present - node.waiting < (<Fleet*>node).size
    if node.present < node.places:
        return True
    if node.type == GATE:
        return node.places == 0 and (<Gate*>node).is_open
    if node.type == SEIZE:
        return seizes_at_once(sim, <Seize*>node, job)
    return completes_pack(sim, <Combine*>node, job)


cdef inline void deliver(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The job enters. No node sends a job on from here, so calls never nest deeply."""
    if node.path == PLAIN_SERVER:
        enter_server(sim, <Server*>node, job, 0)
    elif node.path == PLAIN_SINK:
        enter_sink(sim, <Sink*>node, job, 0)
    elif node.path == LINE_SERVER:
        enter_line_server(sim, <Server*>node, job)
    elif node.path == DESK_SERVER:
        enter_desk_server(sim, <Server*>node, job)
    else:
        deliver_anywhere(sim, node, job)


cdef void deliver_anywhere(Sim* sim, Node* node, Job* job) noexcept nogil:
    if node.features & (SETS | NEEDS | PICKY):
        if job.prepared != node:
            prepare(sim, node, job)
        job.prepared = NULL
    if node.type == SERVER:
        enter_server(sim, <Server*>node, job, node.features)
    elif node.type == DELAY:
        enter_delay(sim, <Delay*>node, job)
    elif node.type == SINK:
        enter_sink(sim, <Sink*>node, job, node.features)
    elif node.type == SHARER:
        enter_sharer(sim, <Server*>node, job)
    elif node.type == CONVEYOR:
        enter_conveyor(sim, <Conveyor*>node, job)
    elif node.type == FLEET:
        enter_fleet(sim, <Fleet*>node, job)
    elif node.type == SEIZE:
        enter_seize(sim, <Seize*>node, job)
    elif node.type == RELEASE:
        enter_release(sim, <Release*>node, job)
    elif node.type == SPLIT:
        enter_split(sim, <Split*>node, job)
    elif node.type == JOIN:
        enter_join(sim, node, job)
    elif node.type == COMBINE:
        enter_combine(sim, <Combine*>node, job)
    elif node.type == SEPARATE:
        enter_separate(sim, node, job)
    else:
        pass_through(sim, node, job)


cdef void depart(Sim* sim, Node* node, Unit* unit, Job* job, Node* destination) noexcept nogil:
    """The job has found room. `unit` is the unit or vehicle that it was on, if any."""
    if node.path == LINE_SERVER:
        touch(sim, <Server*>node, node.features & LINE_FEATURES)
        vacate(sim, <Server*>node, unit, destination, node.features & LINE_FEATURES)
        return
    if node.type == SERVER:
        touch(sim, <Server*>node, node.features)
        vacate_any(sim, <Server*>node, unit, destination)
        return
    if node.features & MAKES_JOBS:
        leave_source(sim, <Source*>node, job)
    elif node.type == SHARER:
        leave_sharer(sim, <Server*>node, job)
    elif node.type == CONVEYOR:
        leave_conveyor(sim, <Conveyor*>node, job)
    elif node.type == FLEET:
        hand_over(sim, <Fleet*>node, unit)
    elif node.type == COMBINE:
        leave_combine(sim, <Combine*>node, job)
    else:
        node.completed += node.type == GATE
        let_go(sim, node, job)
    deliver(sim, destination, job)
    if node.features & JOCKEYS:
        invite_jockey(sim, <Server*>node)
