# The journal: all that happens in a logged run, in order, for a trace or an animation.

cpdef enum Topic:
    ON_ENTRY
    ON_START
    ON_END
    ON_EXIT       # `index` is the outcome
    ON_ATTRIBUTE  # `index` is the slot, or -1 for the priority; told at each of the four above
    ON_STORE      # `index` is the cell
    ON_FIRING
    ON_GATE       # `value` is 1 or 0
    ON_UNIT       # `value` is an Activity
    ON_SETUP      # `value` is the time at which it ends
    ON_LEVEL      # `index` is 0 for a capacity or the units on duty, 1 for what is in use

cpdef enum Activity:
    IS_IDLE
    IS_WORKING
    IS_BLOCKED
    IS_FAILED
    IS_MAINTAINED
    IS_OFF_DUTY

cdef struct Note:
    double time
    double value
    int64_t job  # -1 for none
    int32_t topic
    int32_t node  # -1 for none
    int32_t kind
    int32_t index

cdef enum:
    FOLLOWED_UNITS = 48  # of each node
    SEEN_WIDTH = 2 + 2 * FOLLOWED_UNITS

TOPICS, ACTIVITIES = member_names("Topic", "on_"), member_names("Activity", "is_")
NOTE = np.dtype(
    [("time", "f8"), ("value", "f8"), ("job", "i8")]
    + [(name, "i4") for name in ("topic", "node", "kind", "index")]
)


cdef void add_note(
    Sim* sim, Topic topic, Node* node, Job* job, int64_t index, double value
) noexcept nogil:
    if sim.log.seen == NULL or sim.log.muted:
        return
    (<Note*>vector_extend(sim, &sim.log.notes, sizeof(Note)))[0] = Note(
        in_units(sim, sim.now), value, -1 if job == NULL else full(job).number, topic,
        -1 if node == NULL else node.index, -1 if job == NULL else job.kind, index,
    )


cdef void note_job(Sim* sim, Topic topic, Node* node, Job* job, int64_t index) noexcept nogil:
    cdef int32_t slot
    if sim.log.seen == NULL:
        return
    add_note(sim, topic, node, job, index, 0)
    add_note(sim, ON_ATTRIBUTE, node, job, -1, job.priority)
    for slot in range(sim.attribute_count):
        if not isnan(attributes_of(job)[slot]):
            add_note(sim, ON_ATTRIBUTE, node, job, slot, attributes_of(job)[slot])


cdef void note_store(Sim* sim, int64_t cell, double value) noexcept nogil:
    if sim.is_acting:
        add_note(sim, ON_STORE, sim.log.actor, sim.log.acted_on, cell, value)
    else:
        add_note(sim, ON_STORE, NULL, NULL, cell, value)


cdef void note_states(Sim* sim) noexcept nogil:
    """Note the units and levels that the last event has changed. They are looked at, rather than
    made to tell, so that a run with no journal pays nothing for it."""
    cdef int32_t i
    for i in range(sim.node_count):
        if sim.nodes[i].type.note_states != NULL:
            sim.nodes[i].type.note_states(sim, sim.nodes[i])


cdef Activity activity_of(Unit* unit, bint is_down) noexcept nogil:
    if unit.failed:
        if unit.wear.stop != NULL and unit.wear.stop.cause.is_planned:
            return IS_MAINTAINED
        return IS_FAILED
    if is_down or unit.state == PAUSED:
        return IS_OFF_DUTY
    return IS_IDLE if unit.state == FREE else IS_BLOCKED if unit.state == BLOCKED else IS_WORKING


cdef inline bint is_news(Sim* sim, Node* node, int64_t place, double value) noexcept nogil:
    cdef double* seen = sim.log.seen + <int64_t>node.index * SEEN_WIDTH + place
    cdef bint differs = seen[0] != value
    seen[0] = value
    return differs


cdef void note_level(Sim* sim, Node* node, int64_t which, double value) noexcept nogil:
    if is_news(sim, node, which, value):
        add_note(sim, ON_LEVEL, node, NULL, which, value)


cdef void note_unit(Sim* sim, Unit* unit, Activity activity, bint has_setups) noexcept nogil:
    cdef int64_t place = 2 + 2 * unit.index
    cdef double setup_ends = unit.setup_ends if has_setups and activity == IS_WORKING else 0
    if is_news(sim, unit.node, place, <int>activity):
        add_note(sim, ON_UNIT, unit.node, NULL, unit.index, <int>activity)
    if is_news(sim, unit.node, place + 1, setup_ends) and setup_ends > sim.now:
        add_note(sim, ON_SETUP, unit.node, NULL, unit.index, in_units(sim, setup_ends))


cdef int open_journal(Reader reader) except -1:
    """A job is noted only at a moment that has an observer, which spares other runs a test. So each
    moment that has none gets one for a kind that no job has."""
    cdef Sim* sim = reader.sim
    cdef Observer* idle = <Observer*>reserve(reader, 1, sizeof(Observer))
    cdef int moment
    cdef int64_t i, size = <int64_t>sim.node_count * SEEN_WIDTH
    require(sim.log.is_on, "a journal needs a log")
    sim.log.seen = <double*>reserve(reader, size, sizeof(double))
    for i in range(size):
        sim.log.seen[i] = -1
    idle.kind = sim.kind_count
    for i in range(sim.node_count):
        for moment in range(MOMENT_COUNT):
            if sim.nodes[i].observers[moment] == NULL and moment != ENTERS_NODE:
                sim.nodes[i].observers[moment] = idle
    return 0


cdef take_notes(Sim* sim):
    notes = np.empty(sim.log.notes.size, NOTE)
    if sim.log.notes.size:
        memcpy(data_of(notes), sim.log.notes.items, sim.log.notes.size * sizeof(Note))
    sim.log.notes.size = 0
    return notes
