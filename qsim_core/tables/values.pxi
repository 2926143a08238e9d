# The table of values and routes, and that of kinds. A value's branches come before it.

cdef int read_value(Reader reader, tuple row, bint may_route) except -1:
    cdef Sim* sim = reader.sim
    cdef Value* value = <Value*>reserve(reader, 1, sizeof(Value))
    cdef Form form = member("Form", row[0])
    value.form, value.index = form, len(reader.values)
    value.is_route = TARGET <= form <= FIRST
    require(may_route or sim.full_jobs or form not in (CODE, CALL), "logic is added to light jobs")
    require(may_route or not (value.is_route or form >= LEAST), "a route is added during a run")
    value.is_repeatable = form not in (DRAW, COLUMN, CALL, MIX, CYCLE, WEIGHED)
    if form == CONSTANT:
        value.constant = <double>row[1] + 0.0
    elif form == DRAW:
        read_draw(reader, value, row)
    elif form == ATTRIBUTE:
        read_attribute_row(reader, &value.attribute, row[1])
        value.is_time = row[2]
    elif form == COLUMN:
        value.keys = numbers(reader, row[1], &value.count)
    elif form == COUNT:
        value.counts = member("Counted", "counts_" + row[1])
        value.node = NULL if row[2] is None else node_at(reader, row[2])
    elif form == CODE:
        read_code(reader, value, tuple(row[1]))
    elif form == CALL:
        value.count, sim.has_logic = whole(row[1], 0, len(reader.frame.functions) - 1), True
    elif form == TARGET:
        value.node = taker_at(reader, row[1])
        value.constant = value.node.index
    elif form == NEXT:
        reader.uses_steps = True
    else:
        read_choice(reader, value, row)
    if value.sampler != NULL or form == CYCLE:
        value.older, sim.stateful = sim.stateful, value
    reader.values.append(<size_t>value)
    return 0


cdef int read_draw(Reader reader, Value* value, tuple row) except -1:
    _, name, parameters, scale, stream = row
    value.sampler = <Sampler*>reserve(reader, 1, sizeof(Sampler))
    cdef Distribution* distribution = &value.sampler.distribution
    cdef double* table
    read_distribution(distribution, name, parameters)
    rescale(distribution, amount(scale))
    if distribution.table != NULL:
        table = <double*>reserve(reader, distribution.table_size, 1)
        distribution.table = <double*>memcpy(table, distribution.table, distribution.table_size)
    value.sampler.stream = stream
    return 0


cdef int read_attribute_row(Reader reader, Attribute* attribute, row) except -1:
    slot, builtin = row
    attribute.slot = whole(slot, -1, reader.sim.attribute_count - 1)
    attribute.builtin = member("Builtin", "builtin_" + (builtin or "none"))
    return 0


cdef int read_choice(Reader reader, Value* value, tuple row) except -1:
    """The row is (form, branches, keys or weights, subject, default), as far as it applies."""
    cdef int32_t i, keys = 0
    branches = tuple(row[1])
    otherwise = row[4] if value.form == TABLE else None
    value.count = length(branches, 0 if otherwise is not None else 1)
    first = whole(branches[0] if branches else otherwise, 0, len(reader.values) - 1)
    value.is_route |= (<Value*><size_t>reader.values[first]).is_route
    value.branches = <Value**>reserve(reader, value.count, sizeof(Value*))
    for i in range(value.count):
        value.branches[i] = value_at(reader, branches[i], value.is_route)
        value.is_repeatable &= value.branches[i].is_repeatable
        nest(value, value.branches[i])
    if otherwise is not None:
        value.otherwise = value_at(reader, otherwise, value.is_route)
        value.is_repeatable &= value.otherwise.is_repeatable
    if value.form == MIX or value.form == TABLE or value.form == STEPS:
        value.keys = ascending(reader, row[2], &keys)
        require(keys == value.count, "a choice lacks a key")
    if value.form in (MIX, TABLE, STEPS, WEIGHED):
        value.subject = number_at(reader, row[3])
        value.is_repeatable &= value.subject.is_repeatable
        nest(value, value.subject)
    if value.form == MIX or value.form == WEIGHED:
        require(value.subject.form == DRAW, "a mix has no chance")
    if value.form == WEIGHED:
        require(value.is_route, "only a route can have values for weights")
        value.keys = <double*>reserve(reader, value.count, sizeof(double))
        value.weights = <Value**>reserve(reader, value.count, sizeof(Value*))
        for i in range(value.count):
            value.weights[i] = number_at(reader, row[2][i])
    elif value.form == MIX:
        if all([value.branches[i].form in (CONSTANT, DRAW, TARGET) for i in range(value.count)]):
            value.sampler = <Sampler*>reserve(reader, 1, sizeof(Sampler))
    elif value.form == LEAST:
        read_least(reader, value, row)
    elif value.form == LOWEST:
        value.subject, value.available = number_at(reader, row[2]), len(row) > 3 and row[3]
        for i in range(value.count):
            require(value.branches[i].form == TARGET, "least compares something that is no node")
    return 0


cdef int read_least(Reader reader, Value* value, tuple row) except -1:
    _, _, counts, available, extras, jockey = row
    cdef int32_t i
    value.counts, value.available = member("Counted", "counts_" + counts), available
    value.extras = <int32_t*>reserve(reader, value.count, sizeof(int32_t))
    for i in range(value.count):
        require(value.branches[i].form == TARGET, "least compares something that is no node")
        value.extras[i] = whole(extras[i], 0, reader.sim.weight_count - 1)
    if jockey is not None:
        nodes = [value.branches[i].node.index for i in range(value.count)]
        read_jockeying(reader, nodes, whole(jockey, 1, INT64_MAX), value.available)
    return 0


cdef Assignment* read_assignments(Reader reader, rows, bint may_set_kind) except? NULL:
    """Each row is (attribute, value)."""
    cdef Assignment* first = NULL
    cdef Assignment* assignment
    for attribute, value in reversed(rows):
        assignment = <Assignment*>reserve(reader, 1, sizeof(Assignment))
        assignment.next, assignment.value = first, number_at(reader, value)
        read_attribute_row(reader, &assignment.attribute, attribute)
        if assignment.attribute.builtin == BUILTIN_KIND:
            require(may_set_kind, "a kind's defaults set a kind")
            reader.uses_steps = True
        elif assignment.attribute.builtin != BUILTIN_PRIORITY:
            require(assignment.attribute.slot >= 0, "an attribute has no slot")
        first = assignment
    return first


cdef int read_kinds(Reader reader, rows) except -1:
    """Each row is (label, defaults, steps), in the order of the labels; a step is
    (node, service, mean work)."""
    cdef Sim* sim = reader.sim
    cdef Step* step
    cdef int32_t i
    rows = tuple(rows)
    for i in range(sim.kind_count):
        _, defaults, steps = rows[i]
        sim.kinds[i].label = sim.kind_labels[i]
        sim.kinds[i].defaults = read_assignments(reader, defaults, False)
        for node, service, work in reversed(steps):
            step = <Step*>reserve(reader, 1, sizeof(Step))
            step.node, step.service = taker_at(reader, node), number_if_any(reader, service)
            step.next, sim.kinds[i].route = sim.kinds[i].route, step
            step.work = step.work_left = work
            if step.next != NULL:
                step.work_left += step.next.work_left
                step.steps_left = step.next.steps_left + 1
    return 0
