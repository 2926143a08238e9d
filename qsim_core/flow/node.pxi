# What every node has, and how it counts the jobs that come and go.

# What a node uses. The server's hot functions take these as an argument, and are inlined once for
# each common set, so a node pays only for what it uses. That gains 10 to 14% on simple networks.
cdef enum Feature:
    LIMITED = 1 << 0          # may refuse a job
    UNITS_CAN_BLOCK = 1 << 1  # has units that are neither free nor working
    BREAKS = 1 << 2
    SCHEDULED = 1 << 3
    PAUSES = 1 << 4           # a drop in the schedule interrupts jobs
    RANKED = 1 << 5           # keeps its queue in an ordered set
    NEEDS = 1 << 6
    PREEMPTS = 1 << 7
    PREEMPTABLE = 1 << 8      # its jobs may be pre-empted, by it or by a resource
    RENEGES = 1 << 9
    SETUPS = 1 << 10
    JOCKEYS = 1 << 11
    LEAVES = 1 << 12
    JOB_SERVICE = 1 << 13     # a job may bring its service time
    SETS = 1 << 14
    OBSERVED = 1 << 15        # by a measure, by figures per kind or by the log
    LOOKS_AHEAD = 1 << 16     # a job bound for it may end up elsewhere, or must be looked at first
    ROOM_DEPENDS_ON_JOB = 1 << 17
    SENDS_IN_ORDER = 1 << 18  # a refused job holds up those behind it
    ALL_WAIT = 1 << 19        # every job present counts as waiting
    MAKES_JOBS = 1 << 20
    LOGGED = 1 << 21
    PASSABLE = 1 << 22        # jobs go by it without entering, as at a junction
    GUARDED = 1 << 23         # decides whether and which jobs go on, as a gate does
    FULL_JOBS = 1 << 24
    ACTS = 1 << 25            # has actions, or measures taken on entry
    WATCHED = 1 << 26         # conditions or `job.waited` depend on it
    READS_UNIT = 1 << 27      # its values read `unit` or `previous`
    RESCANS = 1 << 28         # works out every waiting job's key at each pick
    BATCHES = 1 << 29
    STOPS_AFTER_JOBS = 1 << 30  # the end of a job may bring on a stop
    NUMBERED = BREAKS | SETUPS | LOGGED | READS_UNIT  # it matters which unit a job gets

cdef struct Node:
    Waiter waiter
    Path path
    int features
    int32_t index
    int64_t present
    int64_t waiting
    int64_t places      # to wait in
    int64_t completed   # or whatever else the node counts first: made, entered, passed
    int64_t goal        # the count that ends the run; -1 if none
    Node* target        # if the route is just that
    DrawBuffer targets  # if it is a mix of nodes, their positions, drawn ahead (3% on a ring)
    Value* route
    Hop* first_refused  # the jobs that wait for room here, longest first
    Hop* last_refused
    double top_refused  # no refused job has a higher priority

    NodeType* type
    JobList outbox      # jobs that are ready to leave and have not yet tried
    PendingMove* held_up  # the refused job of a node that sends in order
    Level level         # of those present; for a fleet of those waiting
    Assignment* changes  # `set`
    Value* on_enter
    Value* on_leave
    Condition* condition  # that says whether it is open, or how much of it is available
    Signal changed
    int64_t entries     # since time 0, by the general path
    int64_t completed_before  # the present window
    Demand* demand      # `needs`
    Breakdown* breakdown
    Observer* observers[MOMENT_COUNT]
    Tally** by_kind     # for each kind its tally of waits, then of responses or cycles
    Timetable* timetable
    int64_t most_available     # that `adjust` may set; -1 if the node cannot be adjusted
    DrawBuffer* replaceable    # the time that may be replaced between steps
    bint has_finite_supply     # of jobs, so making them all in one instant is no endless loop
    Node* next_to_load         # among those that wait for the end of the instant
    bint awaits_end_of_instant
    int64_t rounded_spans      # times in this window that the clock was too coarse for
    bint has_endless_restarts  # it holds work that is longer than any of its shifts
    int32_t place              # its number, in a model that has carriers
    Node* via                  # the carrier of its jobs
    Stops* stops               # if it is a carrier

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


cdef inline void reset_node(Sim* sim, Node* node) noexcept nogil:
    node.present = node.waiting = node.entries = node.completed = node.completed_before = 0
    connect(&node.targets, node.targets.value)
    node.first_refused = node.last_refused = NULL
    node.outbox.first, node.held_up, node.level.value = NULL, NULL, 0
    node.has_endless_restarts = node.awaits_end_of_instant = False
    if node.type.has_queue:
        reset_queue(queue_of(node))
    if node.features & BREAKS:
        reset_breakdown(sim, node.breakdown)
    node.type.reset(sim, node)


cdef inline void count_in(Sim* sim, Node* node, Job* job, int features) noexcept nogil:
    node.present += 1
    job.node, job.entered = node, sim.now
    if features & OBSERVED:
        observe_entry(sim, node, job)
    if features & WATCHED:
        note_count(sim, node, job, 1 if features & ALL_WAIT else 0)


cdef inline void count_out(
    Sim* sim, Node* node, Job* job, Outcome outcome, int features
) noexcept nogil:
    node.present -= 1
    job.node = NULL
    if features & OBSERVED:
        observe_exit(sim, node, job, outcome)
    if features & WATCHED:
        note_count(sim, node, job, -1 if features & ALL_WAIT else 0)


cdef inline void count_waiting(
    Sim* sim, Node* node, Job* job, int change, int features
) noexcept nogil:
    node.waiting += change
    if features & OBSERVED:
        observe_level(sim, node, IS_WAITING, full(job).entry_kind, change)
    if features & WATCHED:
        note_count(sim, node, job, change)


cdef void note_count(Sim* sim, Node* node, Job* job, int waits) noexcept nogil:
    """A count has changed at a WATCHED node. `waits` is 1 if the job begins to wait, -1 if it
    ceases to, and otherwise 0."""
    if waits:
        full(job).waited = time_waited(sim, job)
        full(job).waits_since = sim.now if waits > 0 else NAN
    notify(sim, &node.changed)


cdef inline void note_change(Sim* sim, Node* node) noexcept nogil:
    """Something else that an expression can read of a node has changed."""
    if rarely(node.features & WATCHED):
        notify(sim, &node.changed)


cdef inline void count_completed(Sim* sim, Node* node) noexcept nogil:
    node.completed += 1
    if rarely(node.completed == node.goal) and sim.warm:
        sim.is_stopped, sim.barrier = True, 0


cdef inline void take_in(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Count a job into a node whose level is of those present."""
    count_in(sim, node, job, node.features)
    level_add(&node.level, sim.now, 1)


cdef inline void let_go(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    """The opposite of `take_in`."""
    count_out(sim, node, job, outcome, node.features)
    level_add(&node.level, sim.now, -1)


cdef int64_t others_at(Node* node, Counted counts, Job* job) noexcept nogil:
    """The jobs that are present or waiting at a node, not counting `job`."""
    cdef bint is_here = job != NULL and job.node == node
    if counts == COUNTS_WAITING and not node.features & ALL_WAIT:
        return node.waiting
    return node.present - is_here


cdef inline void prepare(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Apply the node's `set`, and work out what the job will request there."""
    job.entered = sim.now
    if node.changes != NULL:
        assign(sim, node.changes, node, job)
    if node.on_enter == NULL or node.features & ROOM_DEPENDS_ON_JOB:
        prepare_request(sim, node, job)
    if node.type.prepare != NULL:
        node.type.prepare(sim, node, job)
    full(job).prepared = node


cdef inline void prepare_request(Sim* sim, Node* node, Job* job) noexcept nogil:
    if node.features & NEEDS and not node.demand.reads_batch_size:
        settle_needs(sim, node, job)


cdef void enter_node(Sim* sim, Node* node, Job* job) noexcept nogil:
    if node.features & (SETS | NEEDS | ROOM_DEPENDS_ON_JOB | ACTS | WATCHED):
        if full(job).prepared != node and not node.type.sets_on_exit:
            prepare(sim, node, job)
        full(job).prepared = NULL
        if node.features & WATCHED:  # `wip` only ever changes as a job enters some node
            notify(sim, &node.changed)
            notify(sim, &sim.wip_changed)
        if node.features & ACTS and not node.type.sets_on_exit:
            act_on_entry(sim, node, job)
    node.entries += 1
    node.type.enter(sim, node, job)


cdef void pass_through(Sim* sim, Node* node, Job* job) noexcept nogil:
    take_in(sim, node, job)
    send_out(sim, node, job)


cdef void let_out(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Send on a job that did not come in by itself, at a node that `sets_on_exit`."""
    prepare(sim, node, job)
    full(job).prepared = NULL
    if node.features & ACTS:
        act_on_entry(sim, node, job)
    pass_through(sim, node, job)


cdef void leave_node(Sim* sim, Node* node, Unit* _, Job* job, Node* destination) noexcept nogil:
    let_go(sim, node, job, COMPLETED)
    deliver_to(sim, destination, job)
