# Values: every time, number, label and route that is worked out for a job. A value is a tree whose
# inner forms choose a branch and whose leaves give the answer. Evaluating one uses up draws and
# turns, but changes no job and no node, so it may be done for a move that is only being tried.
# Statements, which do change things, are values too, but run only through `run_action`.

cdef extern from *:
    const double HIGHEST_LABEL "(-0x1p1000)"  # labels are coded as numbers from here down

cpdef enum Form:
    # Leaves that give a number
    CONSTANT
    DRAW
    ATTRIBUTE
    COLUMN   # of a trace, at the row being replayed
    COUNT    # of the jobs at a node
    CODE     # an expression or statements, as bytecode
    CALL     # a Python function
    # Leaves of a route
    TARGET
    NEXT
    FIRST
    # Forms that choose a branch
    MIX      # at random
    TABLE    # by the key that equals the subject
    STEPS    # by the last bound that the subject has reached
    CYCLE
    WEIGHED  # like MIX, with weights that are values
    LEAST
    LOWEST   # the node with the lowest score

cpdef enum Counted:
    COUNTS_WORK
    COUNTS_PRESENT
    COUNTS_WAITING

cdef struct Value:
    double* cursor     # the draws not yet used; both are NULL in any other form
    double* end
    Form form
    int32_t count      # of branches or instructions; which function, for CALL
    Node* node         # of TARGET and COUNT
    Value* subject     # what picks the branch; uniforms for MIX and WEIGHED
    double* keys       # ascending bounds or keys of the branches; the cells of COLUMN
    Value** branches
    double constant    # also the position of a TARGET
    Value* otherwise
    Value** weights    # of WEIGHED, which adds them up in `keys`
    Instruction* code
    Sampler* sampler   # of DRAW, and of a MIX that needs no job and so is drawn ahead too
    Attribute attribute
    Counted counts
    bint is_time
    bint available     # LEAST passes over servers with no unit up
    int32_t* extras    # where in `sim.weights` each branch of LEAST has its extra
    int32_t turn       # of CYCLE
    int32_t index      # in the table of values, which tells the Python layer its field
    Value* older       # chains the values that have a state
    bint is_route
    bint acts           # it has statements
    int32_t depth       # of the values nested in it
    bint is_repeatable  # it uses up no draw and no turn


cdef inline int32_t count_up_to(const double* keys, int32_t count, double value) noexcept nogil:
    """How many of the ascending keys are at most `value`."""
    cdef int32_t half, found = 0
    if count == 0:
        return 0
    while count > 1:
        half = count >> 1
        found += half & -<int32_t>(keys[found + half - 1] <= value)
        count -= half
    return found + (keys[found] <= value)


cdef inline int32_t find_key(const double* keys, int32_t count, double value) noexcept nogil:
    """The position of `value` among the ascending keys, or -1."""
    cdef int32_t index = count_up_to(keys, count, value) - 1
    return index if index >= 0 and keys[index] == value else -1


cdef inline double evaluate(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """`job` is NULL where the value is not taken for one, as for a gap or a repair."""
    cdef double* cursor = value.cursor
    if rarely(cursor == value.end):
        return value.constant if value.form == CONSTANT else evaluate_tree(sim, value, node, job)
    value.cursor = cursor + 1
    return cursor[0]


cdef double evaluate_tree(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    cdef double found
    if value.sampler == NULL and value.form >= MIX:
        value = select_leaf(sim, value, node, job)
    if value.sampler != NULL:
        if value.cursor == value.end:
            draw_ahead(sim, value)
        value.cursor += 1
        return value.cursor[-1]
    if value.form == CODE or value.form == CALL:
        if rarely(sim.is_blanking):
            return 1
        if value.form == CODE:
            return run_code(sim, value, node, job)
        return call_python(sim, value, node, job)
    if value.form == COLUMN:
        return value.keys[sim.row] if sim.row < value.count else NAN
    if value.form == COUNT:
        return others_at(node if value.node == NULL else value.node, value.counts, job)
    if value.form == ATTRIBUTE:
        found = read_attribute(sim, value.attribute, job)
        if isnan(found):
            abort_at(sim, NO_ATTRIBUTE, node, 0, value)
        return attribute_in_ticks(sim, found, value, node) if value.is_time else found
    return value.constant


cdef inline bint is_number(double found) noexcept nogil:
    """Neither a label nor nan."""
    return not rarely(not found > HIGHEST_LABEL) or found == -INFINITY


cdef double evaluate_number(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """A value that must not be a label."""
    cdef double found = evaluate(sim, value, node, job)
    if not is_number(found):
        abort_at(sim, NOT_A_NUMBER, node, found, value)
    return found


cdef int64_t evaluate_count(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """A value that must be a whole number, to within rounding, and not negative."""
    cdef double found = evaluate(sim, value, node, job), nearest = floor(found + 0.5)
    if not (0 <= nearest <= MOST_ITEMS and fabs(found - nearest) < 1e-9):
        abort_at(sim, NOT_A_COUNT, node, found, value)
    return <int64_t>nearest


cdef double attribute_in_ticks(Sim* sim, double time, Value* origin, Node* node) noexcept nogil:
    """Convert a time from the model's unit. Multiplying may miss a whole tick by rounding, so the
    constants for which it does are looked up."""
    if time < 0:
        abort_at(sim, NOT_A_TIME, node, time, origin)
    cdef int32_t index = find_key(sim.exact_times, sim.exact_count, time)
    return sim.exact_ticks[index] if index >= 0 else time * sim.ticks_per_unit


cdef inline Value* pick_at_random(Sim* sim, Value* mix, Node* node) noexcept nogil:
    cdef double chance = evaluate(sim, mix.subject, node, NULL)
    return mix.branches[count_up_to(mix.keys, mix.count - 1, chance)]


cdef Value* pick_by_weight(Sim* sim, Value* route, Node* node, Job* job) noexcept nogil:
    cdef double weight, total = 0
    cdef int32_t i
    for i in range(route.count):
        weight = evaluate_number(sim, route.weights[i], node, job)
        if weight < 0:
            abort_at(sim, NO_WEIGHT, node, weight, route)
        total += weight
        route.keys[i] = total
    if total == 0:
        abort_at(sim, NO_WEIGHT, node, total, route)
    total *= evaluate(sim, route.subject, node, NULL)
    return route.branches[count_up_to(route.keys, route.count - 1, total)]


cdef inline Value* look_up(Sim* sim, Value* table, Node* node, Job* job) noexcept nogil:
    """The branch of a TABLE or of STEPS. A job that lacks the attribute gets the default."""
    cdef double found
    if table.subject.form == ATTRIBUTE:
        found = read_attribute(sim, table.subject.attribute, job)
    else:
        found = evaluate_tree(sim, table.subject, node, job)
    cdef int32_t index = count_up_to(table.keys, table.count, found) - 1
    if index >= 0 and (table.keys[index] == found or table.form == STEPS):
        return table.branches[index]
    if table.otherwise == NULL:
        abort_at(sim, NO_MATCH, node, found, table)
    return table.otherwise


cdef Value* select_leaf(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """Follow the branches down to a leaf."""
    cdef int32_t turn
    while value.form >= MIX:
        if value.form == MIX:
            value = pick_at_random(sim, value, node)
        elif value.form <= STEPS:
            value = look_up(sim, value, node, job)
        elif value.form == CYCLE:
            turn = value.turn
            value.turn = (turn + 1) % value.count
            value = value.branches[turn]
        elif value.form == WEIGHED:
            value = pick_by_weight(sim, value, node, job)
        elif value.form == LEAST:
            value = least_loaded(sim, value)
        else:
            value = lowest_scoring(sim, value, node, job)
    return value


cdef void rewind_values(Sim* sim) noexcept nogil:
    cdef Value* value = sim.stateful
    while value != NULL:
        value.turn, value.cursor, value.end = 0, NULL, NULL
        if value.sampler != NULL:
            value.sampler.seeded = False
        value = value.older
