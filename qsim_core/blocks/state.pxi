# What the block engine keeps beside the model: a flow for each node, and the groups that they form.

cpdef enum GroupKind:
    GROUP_NODE
    GROUP_LINE   # servers that block each other, after the source that they block, if any
    GROUP_CYCLE  # nodes that feed each other

cdef struct FlowGroup:
    GroupKind kind
    int32_t count
    Flow** flows

# A node, as the block engine sees it.
cdef struct Flow:
    Node* node
    FlowGroup* group
    Inbox inbox
    Columns starts     # of service
    Columns ends       # of service or of a delay; a source's jobs as they enter the model
    Supply times       # its gaps, services or delays
    Supply chances     # of a route that is a fork
    double ready       # no job starts earlier; a source's next arrival, or inf
    double was_ready   # as the round began
    double known       # every job that leaves up to this time has been sent on
    bint has_constant_time
    int64_t tiny_spans
    Level waiting
    Level working
    Level present
    int32_t waiting_probe
    int32_t present_probe
    Columns pending    # unsorted: jobs in a delay, or that will renege; sorted: a source's arrivals
    Columns reneged
    Desk* desk         # of a server that is more than one unit always on duty
    Machine* machine   # of a server in a line
    Inbox outside      # in a cycle: the jobs from other groups
    int32_t sender_count
    Flow** senders     # in a cycle: those within it

cdef struct Blocks:
    Flow* flows
    FlowGroup* groups      # each after those that feed it
    int32_t group_count
    int32_t source_count
    Flow** sources
    bint has_jobs      # something reads more of a job than its birth
    bint is_rationed   # the limit on jobs is the caller's, not the model's
    Columns* columns
    Columns spare
    Changes wip
    Changes* gauges
    # The state of a run
    bint is_running
    bint has_declined  # the replication that is about to start
    int64_t runs       # replications finished, in the life of the engine
    int64_t jobs       # that exist
    int64_t sendings
    int64_t sweeps     # over a node of a cycle
    int64_t swept      # the jobs that they found
    # The state of a round
    double began
    double horizon
    int32_t next_group
    int32_t first_point  # of the series
    int64_t arrivals   # that a source may have in a round
    int64_t events_before

cdef enum:
    MOST_BLOCK_JOBS = 1 << 20


cdef void decline(Sim* sim) noexcept nogil:
    """Leave this replication to the event loop, as any error does: see `hand_to_loop`."""
    abort_run(sim, NOT_STARTED, NULL, 0)


cdef inline Flow* flow_of(Sim* sim, const Node* node) noexcept nogil:
    return &sim.blocks.flows[node.index]


cdef inline void count_new_jobs(Sim* sim, int64_t count) noexcept nogil:
    """Jobs are made ahead of their time, so this is at least the event loop's count."""
    sim.blocks.jobs += count
    if rarely(sim.blocks.jobs > min(sim.jobs.limit, <int64_t>MOST_BLOCK_JOBS)):
        abort_run(sim, TOO_MANY_JOBS if sim.blocks.jobs > sim.jobs.limit else NOT_STARTED, NULL, 0)


cdef inline void count_events(Sim* sim, Times times) noexcept nogil:
    sim.run.events += times.count
    sim.run.last_move = last_of(times, sim.run.last_move)
