# The interpreter of expressions and statements. It is a register machine whose operands point
# straight at cells, so constants and variables take no instruction. tables/bytecode.pxi has
# checked every operand, and lists what each operation takes. Times are in the model's unit.

from qsim_core.samplers cimport draw_with, family_index

cpdef enum Op:
    OP_RETURN
    OP_MOVE
    OP_ADD
    OP_SUB
    OP_MUL
    OP_DIV
    OP_NEG
    OP_ABS
    OP_MIN
    OP_MAX
    OP_LT
    OP_LE
    OP_EQ
    OP_NE
    OP_NOT
    OP_TRUTH
    OP_JUMP
    OP_JUMP_IF
    OP_JUMP_UNLESS
    OP_SNAP
    OP_TICKS
    OP_ATTRIBUTE
    OP_NUMBER
    OP_NOW
    OP_STORE
    OP_VALUE
    # Those of `read_context`
    OP_WIP
    OP_HERE
    OP_THERE
    OP_UNIT
    OP_PREVIOUS
    OP_KIND
    OP_PRIORITY
    OP_BORN
    OP_ENTERED
    OP_WAITED
    OP_JOB_NUMBER
    OP_WORK
    OP_WORK_LEFT
    OP_STEPS_LEFT
    OP_NEXT
    # Those of `compute`
    OP_FLOOR
    OP_CEIL
    OP_ROUND
    OP_SQRT
    OP_LOG
    OP_SIN
    OP_COS
    OP_POW
    OP_FLOORDIV
    OP_MOD
    OP_STATE
    OP_DRAW
    OP_FIND
    OP_INDEX
    OP_LOAD
    # Those of `change`
    OP_REQUIRE_NUMBER
    OP_SET_ATTRIBUTE
    OP_SET_KIND
    OP_SET_PRIORITY
    OP_MAKE
    OP_STOP

cdef struct Instruction:
    Op op
    int32_t number  # a slot, a state or a family of distributions
    double* out
    double* a
    double* b
    void* target    # an instruction, a value, a variable, a list of keys, a sampler or a node

# The keys of a table, ascending, and the position of each as written.
cdef struct KeyList:
    int32_t count
    double* keys
    double* positions


cdef double run_code(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    cdef Instruction* at = value.code
    cdef int64_t steps = 0
    cdef double found
    cdef Op op
    while at.op != OP_RETURN:
        op = at.op
        if op == OP_MOVE:
            at.out[0] = at.a[0]
        elif op == OP_ADD:
            at.out[0] = at.a[0] + at.b[0]
        elif op == OP_SUB:
            at.out[0] = at.a[0] - at.b[0]
        elif op == OP_MUL:
            at.out[0] = at.a[0] * at.b[0]
        elif op == OP_DIV:
            if rarely(at.b[0] == 0):
                abort_in(sim, DIVISION_BY_ZERO, node, 0, value, at)
            at.out[0] = at.a[0] / at.b[0]
        elif op == OP_NEG:
            at.out[0] = 0 - at.a[0]
        elif op == OP_ABS:
            at.out[0] = fabs(at.a[0])
        elif op == OP_MIN:
            at.out[0] = min(at.a[0], at.b[0])
        elif op == OP_MAX:
            at.out[0] = max(at.a[0], at.b[0])
        elif op == OP_LT:
            at.out[0] = at.a[0] < at.b[0]
        elif op == OP_LE:
            at.out[0] = at.a[0] <= at.b[0]
        elif op == OP_EQ:
            at.out[0] = at.a[0] == at.b[0]
        elif op == OP_NE:
            at.out[0] = at.a[0] != at.b[0]
        elif op == OP_NOT:
            at.out[0] = at.a[0] == 0
        elif op == OP_TRUTH:
            at.out[0] = at.a[0] != 0
        elif op == OP_JUMP or op == OP_JUMP_IF or op == OP_JUMP_UNLESS:
            if op == OP_JUMP or (at.a[0] != 0) == (op == OP_JUMP_IF):
                steps += <Instruction*>at.target <= at
                if rarely(steps > sim.max_steps):
                    abort_in(sim, TOO_MANY_STEPS, node, sim.max_steps, value, at)
                at = <Instruction*>at.target
                continue
        elif op == OP_SNAP:
            at.out[0] = on_the_tick(sim, at.a[0])
        elif op == OP_TICKS:
            found = in_whole_ticks(sim, at.a[0])
            if rarely(found < 0):
                abort_in(sim, NOT_A_TIME, node, at.a[0], value, at)
            at.out[0] = found
        elif op == OP_ATTRIBUTE or op == OP_NUMBER:
            found = NAN if rarely(job == NULL) else attributes_of(job)[at.number]
            if rarely(not found > HIGHEST_LABEL):
                check_attribute(sim, found, node, job, value, at)
            at.out[0] = found
        elif op == OP_NOW:
            at.out[0] = in_units(sim, sim.now)
        elif op == OP_WORK_LEFT:
            if rarely(job == NULL or full(job).step == NULL):
                run_other(sim, node, job, value, at)
            else:
                at.out[0] = full(job).step.work_left
        elif op == OP_STORE:
            store_checked(sim, node, value, at)
        elif op == OP_VALUE:
            at.out[0] = evaluate(sim, <Value*>at.target, node, job)
        elif op == OP_SET_ATTRIBUTE:
            if rarely(job == NULL or isnan(at.a[0])):
                change(sim, node, job, value, at)
            attributes_of(job)[at.number] = at.a[0]
        else:
            run_other(sim, node, job, value, at)
        at += 1
    if rarely(isnan(at.a[0])):
        abort_in(sim, UNDEFINED, node, NAN, value, at)
    return at.a[0]


cdef inline double evaluate_rule(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """`evaluate`, for a value that is mostly bytecode."""
    if value.form == CODE:
        return run_code(sim, value, node, job)
    return evaluate_tree(sim, value, node, job)


cdef void abort_in(
    Sim* sim, ErrorCode code, Node* node, double found, Value* value, Instruction* at
) noexcept nogil:
    sim.error = ErrorReport(code, node, found, value, at - value.code if value.form == CODE else -1)
    jump(&sim.escape)


cdef void check_attribute(
    Sim* sim, double found, Node* node, Job* job, Value* value, Instruction* at
) noexcept nogil:
    if isnan(found):
        abort_in(sim, NO_JOB if job == NULL else NO_ATTRIBUTE, node, found, value, at)
    if at.op == OP_NUMBER and not is_number(found):
        abort_in(sim, NOT_A_NUMBER, node, found, value, at)


cdef inline int64_t checked_index(
    Sim* sim, double index, double size, Node* node, Value* value, Instruction* at
) noexcept nogil:
    if rarely(not (0 <= index < size and index < 1e18 and index == <int64_t>index)):
        abort_in(sim, BAD_INDEX, node, index, value, at)
    return <int64_t>index


cdef inline void store_checked(Sim* sim, Node* node, Value* value, Instruction* at) noexcept nogil:
    cdef Variable* variable = <Variable*>at.target
    if rarely(isnan(at.b[0])):
        abort_in(sim, UNDEFINED, node, NAN, value, at)
    store(sim, variable, checked_index(sim, at.a[0], variable.size, node, value, at), at.b[0])


cdef void run_other(Sim* sim, Node* node, Job* job, Value* value, Instruction* at) noexcept nogil:
    """The operations that are kept out of the interpreter's loop, to leave it small."""
    cdef double found
    cdef ErrorCode code = UNDEFINED
    if at.op >= OP_REQUIRE_NUMBER:
        change(sim, node, job, value, at)
        return
    if at.op >= OP_FLOOR:
        found = compute(sim, node, job, value, at)
    else:
        found = read_context(sim, at.op, node, job)
        if at.op == OP_PREVIOUS and isnan(found):
            found = at.a[0]
    if rarely(isnan(found)):
        if at.op == OP_NEXT and job != NULL:
            abort_in(sim, ROUTE_ENDED, node, sim.kinds[job.kind].label, value, at)
        if at.op < OP_FLOOR:
            code = NO_UNIT if at.op == OP_UNIT else NO_JOB
        abort_in(sim, BAD_PARAMETERS if at.op == OP_DRAW else code, node, at.a[0], value, at)
    at.out[0] = found


cdef inline double read_context(Sim* sim, Op op, Node* node, Job* job) noexcept nogil:
    """What an expression can read of its job and its place; nan if there is nothing."""
    if op == OP_WIP:
        return sim.wip.value - (job != NULL and counts_in_wip(job))
    if op == OP_HERE or op == OP_THERE:
        node = node if op == OP_HERE else sim.there
        return NAN if node == NULL else node.index
    if op == OP_UNIT:
        return NAN if sim.unit < 0 else sim.unit
    if op == OP_PREVIOUS:
        return NAN if sim.previous_kind < 0 else sim.kinds[sim.previous_kind].label
    if job == NULL:
        return NAN
    cdef Step* step = full(job).step
    if op == OP_KIND:
        return sim.kinds[job.kind].label
    elif op == OP_PRIORITY:
        return job.priority
    elif op == OP_BORN:
        return in_units(sim, job.born)
    elif op == OP_ENTERED:
        return in_units(sim, job.entered)
    elif op == OP_WAITED:
        return in_units(sim, time_waited(sim, job))
    elif op == OP_JOB_NUMBER:
        return full(job).number
    elif op == OP_WORK:
        return 0 if step == NULL else step.work
    elif op == OP_WORK_LEFT and step != NULL:
        return step.work_left
    step = step_after(sim, job.kind, step)
    if op == OP_NEXT:
        return NAN if step == NULL else step.node.index
    if step == NULL:
        return 0
    return step.work_left if op == OP_WORK_LEFT else step.steps_left + 1


cdef inline double compute(
    Sim* sim, Node* node, Job* job, Value* value, Instruction* at
) noexcept nogil:
    """nan if the result is undefined."""
    cdef double a = at.a[0], b = at.b[0]
    cdef Op op = at.op
    cdef KeyList* keys = <KeyList*>at.target
    cdef Variable* variable = <Variable*>at.target
    cdef int64_t index
    if op == OP_FLOOR:
        return floor_on_paper(a)
    elif op == OP_CEIL:
        return 0 - floor_on_paper(-a)
    elif op == OP_ROUND:
        return nearest_whole(a)
    elif op == OP_SQRT:
        return sqrt(a)
    elif op == OP_LOG:
        return logarithm(a)
    elif op == OP_SIN or op == OP_COS:
        return sine(a, op == OP_COS)
    elif op == OP_POW:
        if a == 0 and b < 0:
            abort_in(sim, DIVISION_BY_ZERO, node, 0, value, at)
        return power(a, b)
    elif op == OP_FLOORDIV or op == OP_MOD:
        if b == 0:
            abort_in(sim, DIVISION_BY_ZERO, node, 0, value, at)
        return remainder_on_paper(a, b) if op == OP_MOD else quotient_on_paper(a, b)
    elif op == OP_STATE:
        index = checked_index(sim, a, sim.node_count, node, value, at)
        b = read_state(sim, sim.nodes[index], at.number, job)
        if isnan(b):
            abort_in(sim, NO_STATE, node, a, value, at)
        return b
    elif op == OP_DRAW:
        return draw_with(at.number, at.b, generator_of(sim, <Sampler*>at.target))
    elif op == OP_FIND:
        index = find_key(keys.keys, keys.count, a)
        if index < 0:
            abort_in(sim, BAD_INDEX, node, a, value, at)
        return keys.positions[index]
    elif op == OP_INDEX:
        return checked_index(sim, a, b, node, value, at)
    return variable.cells[checked_index(sim, a, variable.size, node, value, at)]


cdef void change(Sim* sim, Node* node, Job* job, Value* value, Instruction* at) noexcept nogil:
    """The statements, other than `store`. They give no result."""
    cdef double a = at.a[0], count = floor(at.b[0] + 0.5)
    if at.op == OP_STOP:
        sim.is_stopped, sim.barrier = True, 0
    elif at.op == OP_MAKE:
        if not 0 <= count <= MOST_ITEMS:
            abort_in(sim, NOT_A_COUNT, node, at.b[0], value, at)
        order_jobs(sim, <Node*>at.target, <int64_t>count)
    elif isnan(a):
        abort_in(sim, UNDEFINED, node, a, value, at)
    elif (at.op == OP_REQUIRE_NUMBER or at.op == OP_SET_PRIORITY) and not is_number(a):
        abort_in(sim, NOT_A_NUMBER, node, a, value, at)
    elif at.op == OP_REQUIRE_NUMBER:
        pass
    elif job == NULL:
        abort_in(sim, NO_JOB, node, a, value, at)
    elif at.op == OP_SET_ATTRIBUTE:
        attributes_of(job)[at.number] = a
    elif at.op == OP_SET_PRIORITY:
        job.priority = a
    elif sim.kinds[job.kind].label != a:
        change_kind(sim, a, value, node, job)
