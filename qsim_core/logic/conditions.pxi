# Conditions: watched expressions, which are worked out again when their inputs change. Each
# subscribes to the signals of what it reads, so a change costs only in proportion to its watchers.

cdef enum:
    RULES_AT_ONE_INSTANT = 100000

# Tests the condition, acts on the result, and returns whether that may set off other rules.
ctypedef bint (*Reaction)(Sim* sim, Condition* condition) noexcept nogil

cdef struct Condition:
    Waiter waiter
    int64_t order        # in which pending conditions are tested
    Reaction react
    Value* value
    Node* node           # NULL for a measure
    Gauge* gauge         # of a measure
    bint sets_level      # of duty, capacity, rate and so on; see `update_watched_levels`
    bint reads_job
    bint reads_nodes     # or `wip`
    int32_t variable_count
    Variable** variables
    NodeTest holds_jobs  # whether jobs wait for it; NULL if none can
    NodeTest may_make    # whether its turning positive would bring new jobs; NULL if never
    int64_t last_step    # the value of `sim.rule_steps` when it last acted
    Condition* older     # chains them all


cdef Condition* new_condition(Reader reader, Node* node, Value* value, Reaction react) except NULL:
    cdef Sim* sim = reader.sim
    cdef Condition* condition = <Condition*>reserve(reader, 1, sizeof(Condition))
    cdef int64_t position = sim.node_count if node == NULL else node.index
    condition.order = position << 32 | sim.condition_count
    condition.node, condition.value, condition.react = node, value, react
    condition.older, sim.conditions, sim.has_logic = sim.conditions, condition, True
    sim.condition_count += 1
    return condition


cdef Condition* read_condition(Reader reader, Node* node, watched, Reaction react) except NULL:
    """`watched` has the value, and lists all that it may read."""
    cdef Sim* sim = reader.sim
    cdef Node* read
    cdef Variable* variable
    row = fields_of(watched)
    cdef Value* value = number_at(reader, row.pop("value"))
    cdef Condition* condition = new_condition(reader, node, value, react)
    variables, nodes = tuple(row.pop("variables", ())), tuple(row.pop("nodes", ()))
    condition.variables = <Variable**>reserve(reader, length(variables, 0), sizeof(Variable*))
    for index in variables:
        variable = &sim.variables[whole(index, 0, sim.variable_count - 1)]
        subscribe(reader, &variable.changed, &condition.waiter, TEST_CONDITIONS)
        condition.variables[condition.variable_count] = variable
        condition.variable_count += 1
    for index in nodes:
        read = node_at(reader, index)
        read.features |= WATCHED
        subscribe(reader, &read.changed, &condition.waiter, TEST_CONDITIONS)
    condition.reads_job, condition.reads_nodes = row.pop("job", False), len(nodes) > 0
    if row.pop("wip", False):
        reader.watches_all = condition.reads_nodes = True
        subscribe(reader, &sim.wip_changed, &condition.waiter, TEST_CONDITIONS)
    require_all_read(row)
    return condition


cdef Condition* read_level_condition(
    Reader reader, Node* node, watched, Reaction react
) except NULL:
    cdef Condition* condition = read_condition(reader, node, watched, react)
    condition.sets_level = True
    return condition


cdef void start_conditions(Sim* sim) noexcept nogil:
    """Set the watched levels. All conditions are tested before the first event."""
    cdef Condition* condition = sim.conditions
    while condition != NULL:
        condition.last_step = 0
        wake_condition(sim, condition)
        condition = condition.older
    update_watched_levels(sim)


cdef inline void wake_condition(Sim* sim, Condition* condition) noexcept nogil:
    """The list is kept in falling order. A signal wakes its last subscriber first, so a condition
    is mostly in its place already."""
    cdef int64_t place = pending_count(sim, TEST_CONDITIONS)
    if condition.waiter.pending:
        return
    wake(sim, &condition.waiter, TEST_CONDITIONS)
    cdef Condition** listed = <Condition**>pending_at(sim, TEST_CONDITIONS)
    while place > 0 and listed[place - 1].order < condition.order:
        listed[place], listed[place - 1], place = listed[place - 1], condition, place - 1


cdef inline bint holds(Sim* sim, Condition* condition, Job* job) noexcept nogil:
    return evaluate_rule(sim, condition.value, condition.node, job) != 0


cdef inline void test_one_condition(Sim* sim) noexcept nogil:
    cdef Condition* condition = <Condition*>pop_pending(sim, TEST_CONDITIONS)
    if condition.react(sim, condition):
        count_rule_step(sim, condition)
        start_work(sim)
        grant_requests(sim)


cdef void update_watched_levels(Sim* sim) noexcept nogil:
    """A watched `on_duty` acts as a schedule does: it takes effect with the edges that change it,
    before any work starts. Its condition stays on the list."""
    cdef Condition* condition
    cdef int64_t place = pending_count(sim, TEST_CONDITIONS), before
    while place > 0:
        place, before = place - 1, pending_count(sim, TEST_CONDITIONS)
        condition = <Condition*>pending_at(sim, TEST_CONDITIONS)[place]
        if condition.sets_level:
            condition.react(sim, condition)
            place += pending_count(sim, TEST_CONDITIONS) - before  # so that none is passed over


cdef bint follow_level(Sim* sim, Condition* condition) noexcept nogil:
    cdef double value = evaluate_rule(sim, condition.value, NULL, NULL)
    if value != condition.gauge.level.value:
        if not is_number(value):
            abort_at(sim, NOT_A_NUMBER, NULL, value, condition.value)
        gauge_set(sim, condition.gauge, value)
    return False


cdef void count_rule_step(Sim* sim, Condition* condition) noexcept nogil:
    """Stop rules that set each other off for ever. The bound lets each act for every job."""
    if sim.rules_since != sim.now:
        sim.rules_since, sim.rule_steps = sim.now, 0
    sim.rule_steps += 1
    condition.last_step = sim.rule_steps
    if sim.rule_steps > RULES_AT_ONE_INSTANT + (sim.jobs.made + 1) * 4.0 * sim.condition_count:
        abort_run(sim, UNSETTLED, condition.node, 0)


cdef tuple unsettled_nodes(Sim* sim):
    cdef Condition* condition = sim.conditions
    nodes = set()
    while condition != NULL:
        if condition.last_step > sim.rule_steps // 2:
            nodes.add(condition.node.index)
        condition = condition.older
    return tuple(sorted(nodes))


cdef inline bint holds_up_jobs(Sim* sim, Condition* condition) noexcept nogil:
    return condition.holds_jobs != NULL and condition.holds_jobs(sim, condition.node)


cdef bint conditions_hold_jobs(Sim* sim) noexcept nogil:
    cdef Condition* condition = sim.conditions
    while condition != NULL and not holds_up_jobs(sim, condition):
        condition = condition.older
    return condition != NULL


cdef bint jobs_may_come(Sim* sim) noexcept nogil:
    cdef Condition* condition = sim.conditions
    while condition != NULL:
        if condition.may_make != NULL and condition.may_make(sim, condition.node):
            return True
        condition = condition.older
    return False


cdef bint is_stuck(Sim* sim, Condition* condition) noexcept nogil:
    """Jobs wait for it, and either nothing will happen again or nothing can change its inputs."""
    cdef bint can_change = condition.reads_nodes or condition.node == NULL
    cdef int32_t i
    for i in range(condition.variable_count):
        can_change |= condition.variables[i].writers > 0
    # Requests may also wait for a holder, and a job may leave by reneging or be overtaken.
    can_change = can_change or condition.node.type.take_back != NULL
    can_change = can_change or condition.node.features & (RENEGES | RESCANS)
    if can_change and not sim.run.is_at_rest:
        if not is_at_rest(sim) or heap_of(sim, EDGES).times[1] < UNSET:
            return False
    return holds_up_jobs(sim, condition)
