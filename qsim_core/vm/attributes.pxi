# What a job carries: its attributes, its priority, and its kind with that kind's route.

cpdef enum Builtin:
    BUILTIN_NONE
    BUILTIN_KIND
    BUILTIN_PRIORITY
    BUILTIN_PREVIOUS  # the kind that a unit served last, during a setup

# An attribute, and what stands in for it when the job has none.
cdef struct Attribute:
    int32_t slot  # -1 if the model has no such attribute
    Builtin builtin

# One entry of `set` or `attrs`.
cdef struct Assignment:
    Assignment* next
    Attribute attribute
    Value* value

# One step of a kind's route.
cdef struct Step:
    Step* next
    Node* node
    Value* service
    double work       # its mean service, in the model's unit
    double work_left  # with that of all later steps
    int64_t steps_left

cdef struct Kind:
    double label
    Assignment* defaults
    Step* route


cdef inline double read_attribute(Sim* sim, Attribute attribute, Job* job) noexcept nogil:
    """nan if there is nothing to read."""
    if job == NULL:
        return NAN
    if attribute.slot >= 0 and not isnan(attributes_of(job)[attribute.slot]):
        return attributes_of(job)[attribute.slot]
    if attribute.builtin == BUILTIN_KIND:
        return sim.kinds[job.kind].label
    if attribute.builtin == BUILTIN_PRIORITY:
        return job.priority
    if attribute.builtin == BUILTIN_PREVIOUS and sim.previous_kind >= 0:
        return sim.kinds[sim.previous_kind].label
    return NAN


cdef void assign(Sim* sim, Assignment* assignment, Node* node, Job* job) noexcept nogil:
    """Carry out a list of assignments. A value of nan, an empty cell of a trace, is skipped."""
    cdef double found
    while assignment != NULL:
        found = evaluate(sim, assignment.value, node, job)
        if not isnan(found):
            write_attribute(sim, assignment.attribute, found, assignment.value, node, job)
        assignment = assignment.next


cdef inline void write_attribute(
    Sim* sim, Attribute attribute, double found, Value* origin, Node* node, Job* job
) noexcept nogil:
    if attribute.builtin == BUILTIN_KIND:
        change_kind(sim, found, origin, node, job)
    elif attribute.builtin == BUILTIN_PRIORITY:
        if not is_number(found):
            abort_at(sim, NOT_A_NUMBER, node, found, origin)
        job.priority = found
    else:
        attributes_of(job)[attribute.slot] = found


cdef void change_kind(Sim* sim, double label, Value* origin, Node* node, Job* job) noexcept nogil:
    """A new kind brings its defaults, and starts the job at the top of its route."""
    cdef int32_t index = find_key(sim.kind_labels, sim.kind_count, label)
    if index < 0:
        abort_at(sim, NOT_A_KIND, node, label, origin)
    if (node.features & MAKES_JOBS and not sim.is_acting) or index != job.kind:
        job.kind, full(job).step = index, NULL
        if sim.kinds[index].defaults != NULL:
            assign(sim, sim.kinds[index].defaults, node, job)


cdef inline Step* step_after(Sim* sim, int32_t kind, Step* step) noexcept nogil:
    return sim.kinds[kind].route if step == NULL else step.next


cdef inline Node* take_next_step(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Step* step = step_after(sim, job.kind, full(job).step)
    if step == NULL:
        abort_run(sim, ROUTE_ENDED, node, sim.kinds[job.kind].label)
    full(job).step = step
    return step.node


cdef void follow_steps(Sim* sim, Job* job, Step* start, Job* proxy) noexcept nogil:
    """A pack or a copy has travelled for a job that stood at `start`. If the steps that it took
    are the job's own next ones, the job goes on from there, unless it is further already."""
    cdef Step* taken = proxy.links.first_step if proxy.kind == proxy.links.first_kind else NULL
    cdef bint is_further = False
    while taken != full(proxy).step:
        is_further |= start == full(job).step
        taken, start = step_after(sim, proxy.kind, taken), step_after(sim, job.kind, start)
        if taken == NULL or start == NULL or taken.node != start.node:
            return
    if is_further:
        full(job).step = start
