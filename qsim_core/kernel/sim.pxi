# Everything that one engine owns.

cdef struct Sim:
    # What every event touches
    double now
    uint64_t barrier  # the loop stops at the first event at or after this time
    double grain      # no span above it is tiny beside the clock, up to the barrier
    int64_t sequence
    Heap calendars[CALENDAR_COUNT]
    Vector pending[STAGE_COUNT]
    Pool jobs
    Level wip
    int64_t entered   # jobs, in this window
    int32_t window    # counts the resets of the statistics, from 1
    bint full_jobs    # every job is a FullJob

    # The model
    Node** nodes
    int32_t node_count
    int32_t attribute_count
    Kind* kinds
    double* kind_labels  # ascending
    int32_t kind_count
    int32_t default_kind
    Value* stateful      # the values that a new run must rewind
    RequestQueue* request_queues
    double* weights      # for `least`: each node's mean service, then the extras
    int32_t weight_count
    bint has_sinks

    # Ticks
    bint plain_clock
    double tick_numerator
    double tick_denominator
    double ticks_per_unit
    double* exact_times
    double* exact_ticks
    int32_t exact_count

    # The state of a run
    Run run
    uint64_t seed
    Generator shared  # the one stream of a model with `generator: xorshift32`
    int64_t budget  # of events, before the engine returns to its caller
    bint warm
    bint is_stopped  # by its goal or by `stop()`
    int64_t runs     # started so far
    int64_t jobs_made
    int64_t row     # of the trace being replayed
    int32_t unit     # the number of the unit that a value is worked out for, or -1
    int32_t previous_kind  # that this unit served, or -1
    Jockey jockey
    PendingMove* refusal  # of the job that has just been refused
    int64_t refused       # jobs that wait for room
    int64_t requesting    # requests that wait for resources
    int64_t moved         # jobs, in the stage MOVE_JOBS
    double still_since
    int64_t still_steps
    int32_t settling_timer
    Node* first_to_load   # of the nodes that wait for the end of the instant
    Node* last_to_load
    double longest_repair
    double first_pack     # when it was made

    # Logic
    bint has_logic
    double* cells         # variables, constants and temporaries
    double* first_cells   # as each run starts
    int32_t cell_count
    Variable* variables
    int32_t variable_count
    KeyList* key_lists
    int32_t key_list_count
    Value* setup
    int64_t max_steps
    Condition* conditions
    int32_t condition_count
    Signal wip_changed
    double rules_since    # the instant in which conditions have acted `rule_steps` times
    int64_t rule_steps
    int64_t timed_rules   # timers of controllers that are set
    int64_t timed_makers  # those among them that may make jobs
    Vector orders         # from `make`
    bint is_acting        # statements are running
    bint is_making
    bint is_blanking      # see `blank_nodes`
    Node* entering        # whose `on_enter` is running
    Job* scanned          # the waiting job that a key or a condition is worked out for
    Node* there           # the candidate of `least`
    void* frame           # for Python functions

    # What is observed
    double window_start
    Tally* tallies
    int32_t tally_count
    Accumulator discarded  # takes the observations that nobody asked for
    Bins scratch_bins
    Gauge* gauges
    int32_t gauge_count
    OutputPlan plan
    Rows rows
    Log log
    WaitGraph graph

    Blocks* blocks  # NULL if the model needs the event loop

    # Memory and errors
    Allocation* allocations
    Pool previews
    Pool links
    Pool holds
    Pool entries
    Pool requests
    Pool moves
    Pool hops
    Pool durations
    Vector departures
    ErrorReport error
    Escape escape


cdef Sim* open_sim() except NULL:
    cdef Sim* sim = <Sim*>calloc(1, sizeof(Sim))
    cdef int calendar
    if sim == NULL:
        raise MemoryError
    for calendar in range(CALENDAR_COUNT):
        if heap_open(&sim.calendars[calendar]) < 0:
            close_sim(sim)
            raise MemoryError
    sim.links, sim.holds = new_pool(sizeof(Links)), new_pool(sizeof(Hold))
    sim.entries, sim.requests = new_pool(sizeof(Entry)), new_pool(sizeof(Request))
    sim.moves, sim.hops = new_pool(sizeof(PendingMove)), new_pool(sizeof(Hop))
    sim.durations = new_pool(sizeof(Duration))
    return sim


cdef void close_sim(Sim* sim) noexcept nogil:
    cdef int32_t i
    for i in range(CALENDAR_COUNT):
        heap_close(&sim.calendars[i])
    for i in range(sim.tally_count):
        histogram_close(&sim.tallies[i].accumulator.histogram)
        histogram_close(&sim.tallies[i].pooled.histogram)
    for i in range(sim.gauge_count):
        free(sim.gauges[i].spent.items)
    for i in range(STAGE_COUNT):
        free(sim.pending[i].items)
    if sim.blocks != NULL:
        close_blocks(sim)
    free(sim.scratch_bins.counts)
    free(sim.departures.items)
    free(sim.orders.items)
    free(sim.log.visits.items)
    free(sim.log.notes.items)
    free(sim.graph.vertices.items)
    free(sim.graph.waits.items)
    free(sim.graph.found.items)
    free_allocations(sim)
    free(sim)
