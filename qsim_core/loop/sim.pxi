# Everything that one engine owns.

cdef struct Sim:
    # What every event touches
    double now
    uint64_t barrier  # the loop stops at the first event at or after this time
    int64_t sequence
    Heap lanes[3]
    Vector agenda
    Pool jobs
    Level wip
    int64_t entered   # jobs, in this window
    int32_t window    # counts the resets of the statistics, from 1
    bint detailed     # jobs are more than their first cache line

    # The model
    Node** nodes
    int32_t node_count
    int32_t attribute_count
    Kind* kinds
    double* kind_labels  # ascending
    int32_t kind_count
    int32_t default_kind
    Value* stateful      # the values that a new run must rewind
    Claimant* claimants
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
    Generator shared
    int64_t budget  # of events, before the engine returns to its caller
    bint warm
    bint goal_reached
    int64_t jobs_made
    int64_t row     # of the trace being replayed
    int32_t previous_kind
    Jockey jockey
    Exit* plan
    int64_t refused
    int64_t claims
    int64_t moves
    double still_since
    int64_t still_steps
    Node* first_stirred
    Node* last_stirred
    int32_t settling_timer
    Resource* marked
    double longest_repair

    # What is observed
    double window_start
    Tallied* tallies
    int32_t tally_count
    Ledger discarded  # takes the observations that nobody asked for
    Gauge* gauges
    int32_t gauge_count
    Sheet sheet
    Rows rows
    Log log
    WaitGraph graph

    # Memory and faults
    Allocation* allocations
    Pool ties
    Pool holds
    Pool entries
    Pool exits
    Pool stops
    Vector departures
    FaultReport fault
    Escape escape


cdef Sim* open_sim() except NULL:
    cdef Sim* sim = <Sim*>calloc(1, sizeof(Sim))
    cdef int lane
    if sim == NULL:
        raise MemoryError
    for lane in range(3):
        if heap_open(&sim.lanes[lane]) < 0:
            close_sim(sim)
            raise MemoryError
    sim.ties = Pool(NULL, NULL, NULL, sizeof(Ties), 0, INT64_MAX)
    sim.holds = Pool(NULL, NULL, NULL, sizeof(Hold), 0, INT64_MAX)
    sim.entries = Pool(NULL, NULL, NULL, sizeof(Entry), 0, INT64_MAX)
    sim.exits = Pool(NULL, NULL, NULL, sizeof(Exit), 0, INT64_MAX)
    sim.stops = Pool(NULL, NULL, NULL, sizeof(Stop), 0, INT64_MAX)
    return sim


cdef void close_sim(Sim* sim) noexcept nogil:
    cdef int32_t i
    for i in range(3):
        heap_close(&sim.lanes[i])
    for i in range(sim.tally_count):
        free(sim.tallies[i].ledger.bins.counts)
        free(sim.tallies[i].pool.bins.counts)
    for i in range(sim.gauge_count):
        free(sim.gauges[i].spent.items)
    free(sim.agenda.items)
    free(sim.departures.items)
    free(sim.log.visits.items)
    free(sim.graph.vertices.items)
    free(sim.graph.waits.items)
    free(sim.graph.found.items)
    free_allocations(sim)
    free(sim)
