# One mechanism for every time, number, label and route that is taken for a job: a tree whose
# inner forms choose a branch and whose leaves give the answer.

from qsim_core.generator cimport Generator, seed_generator
from qsim_core.samplers cimport DRAWS, Distribution, draw_block, read_distribution

cdef extern from *:
    const double HIGHEST_LABEL "(-0x1p1000)"  # labels are coded as numbers from here down

cdef enum Form:
    # Leaves that give a number
    CONSTANT
    DRAW
    ATTRIBUTE
    COLUMN  # of a trace, at the row being replayed
    # Leaves of a route
    TARGET
    NEXT
    FIRST
    # Forms that choose a branch
    MIX
    TABLE
    STEPS
    CYCLE
    WEIGHED  # like MIX, with weights that are values
    LEAST

cdef enum Builtin:
    NOTHING
    KIND
    PRIORITY
    PREVIOUS

cdef enum Count:
    WORK
    PRESENT
    WAITING

# An attribute, and what stands in for it when the job has none.
cdef struct Key:
    int32_t slot  # -1 if the model has no such attribute
    Builtin builtin

cdef struct Sampler:
    double draws[DRAWS + 1]  # a feed reads one ahead
    Distribution distribution
    Generator generator
    uint64_t stream
    bint seeded

cdef struct Value:
    double* cursor     # the draws not yet used; both are NULL in any other form
    double* end
    Form form
    int32_t count      # of branches
    Node* node         # of TARGET; whose jobs STEPS counts
    Value* chance      # uniforms for MIX
    double* keys       # ascending bounds or keys of the branches; the cells of COLUMN
    Value** branches
    double constant    # also the position of a TARGET
    Value* otherwise
    Value** weights    # of WEIGHED, which adds them up in `keys`
    Sampler* sampler   # of DRAW, and of a MIX that needs no job and so is drawn ahead too
    Key key
    Count counts
    bint is_time
    bint available     # LEAST passes over servers with no unit up
    int32_t* extras    # where in `sim.weights` each branch of LEAST has its extra
    int32_t turn       # of CYCLE
    int32_t origin     # tells the Python layer which field this is
    Value* older       # chains the values that have a state
    bint is_route

# A value as the node that takes it most often holds it: two loads nearer to its draws, which
# gains 6 to 9% on a single queue.
cdef struct Feed:
    double upcoming  # the draw at the cursor
    double* cursor
    double* end
    Value* value

# A change of one label of a job.
cdef struct Assignment:
    Assignment* next
    Key key
    Value* value

cdef struct Step:
    Step* next
    Node* node
    Value* service

cdef struct Kind:
    double label
    Assignment* defaults
    Step* route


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
    cdef int32_t index = count_up_to(keys, count, value) - 1
    return index if index >= 0 and keys[index] == value else -1


cdef inline double evaluate(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """`job` is NULL where the value is not taken for one, as for a gap or a repair."""
    cdef double* cursor = value.cursor
    if rarely(cursor == value.end):
        return value.constant if value.form == CONSTANT else work_out(sim, value, node, job)
    value.cursor = cursor + 1
    return cursor[0]


cdef inline double take(Sim* sim, Feed* feed, Node* node, Job* job) noexcept nogil:
    cdef double* cursor = feed.cursor
    if rarely(cursor == feed.end):
        return feed.value.constant if feed.value.form == CONSTANT else restock(sim, feed, node, job)
    cdef double draw = feed.upcoming
    feed.cursor, feed.upcoming = cursor + 1, cursor[1]
    return draw


cdef double restock(Sim* sim, Feed* feed, Node* node, Job* job) noexcept nogil:
    """Take over the draws that the value has left."""
    cdef double first = work_out(sim, feed.value, node, job)
    feed.cursor, feed.end = feed.value.cursor, feed.value.end
    feed.value.cursor = feed.value.end
    if feed.cursor != feed.end:
        feed.upcoming = feed.cursor[0]
    return first


cdef inline void connect(Feed* feed, Value* value) noexcept nogil:
    feed.cursor, feed.end, feed.value = NULL, NULL, value


cdef double work_out(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    cdef double found
    if value.sampler == NULL:
        value = select(sim, value, node, job)
    if value.sampler != NULL:
        if value.cursor == value.end:
            refill(sim, value)
        value.cursor += 1
        return value.cursor[-1]
    if value.form == COLUMN:
        return value.keys[sim.row] if sim.row < value.count else NAN
    if value.form == ATTRIBUTE:
        found = read_key(sim, value.key, job)
        if isnan(found):
            fail_in(sim, NO_ATTRIBUTE, node, 0, value)
        return in_ticks(sim, found, value, node) if value.is_time else found
    return value.constant


cdef void refill(Sim* sim, Value* value) noexcept nogil:
    cdef Sampler* sampler = value.sampler
    cdef Generator* generator = &sim.shared if sim.shared.xorshift else &sampler.generator
    cdef Value* branch
    cdef int i
    if value.form == MIX:
        for i in range(DRAWS):
            branch = pick_at_random(sim, value, NULL)
            sampler.draws[i] = (
                evaluate(sim, branch, NULL, NULL) if branch.form == DRAW else branch.constant
            )
        value.cursor, value.end = sampler.draws, &sampler.draws[0] + <int>DRAWS
        return
    if not sampler.seeded:
        seed_generator(&sampler.generator, sim.seed, sampler.stream)
        sampler.seeded = True
    value.cursor = sampler.draws
    value.end = value.cursor + draw_block(&sampler.distribution, generator, sampler.draws)


cdef double in_ticks(Sim* sim, double time, Value* origin, Node* node) noexcept nogil:
    """Constants that a plain product would put beside their whole tick are listed."""
    if time < 0:
        fail_in(sim, NOT_A_TIME, node, time, origin)
    cdef int32_t index = find_key(sim.exact_times, sim.exact_count, time)
    return sim.exact_ticks[index] if index >= 0 else time * sim.ticks_per_unit


cdef double number(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    cdef double found = evaluate(sim, value, node, job)
    if not found > HIGHEST_LABEL:
        fail_in(sim, NOT_A_NUMBER, node, found, value)
    return found


cdef double read_key(Sim* sim, Key key, Job* job) noexcept nogil:
    """nan if there is nothing to read."""
    if job == NULL:
        return NAN
    if key.slot >= 0 and not isnan(attributes_of(job)[key.slot]):
        return attributes_of(job)[key.slot]
    if key.builtin == KIND:
        return sim.kinds[job.kind].label
    if key.builtin == PRIORITY:
        return job.priority
    if key.builtin == PREVIOUS and sim.previous_kind >= 0:
        return sim.kinds[sim.previous_kind].label
    return NAN


cdef inline Value* pick_at_random(Sim* sim, Value* mix, Node* node) noexcept nogil:
    cdef double chance = evaluate(sim, mix.chance, node, NULL)
    return mix.branches[count_up_to(mix.keys, mix.count - 1, chance)]


cdef Value* pick_by_weight(Sim* sim, Value* route, Node* node, Job* job) noexcept nogil:
    cdef double weight, total = 0
    cdef int32_t i
    for i in range(route.count):
        weight = number(sim, route.weights[i], node, job)
        if weight < 0:
            fail_in(sim, NO_WEIGHT, node, weight, route)
        total += weight
        route.keys[i] = total
    if total == 0:
        fail_in(sim, NO_WEIGHT, node, total, route)
    total *= evaluate(sim, route.chance, node, NULL)
    return route.branches[count_up_to(route.keys, route.count - 1, total)]


cdef Value* select(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    """Follow the branches down to a leaf."""
    cdef int32_t index
    cdef double found
    while value.form >= MIX:
        if value.form == MIX:
            value = pick_at_random(sim, value, node)
        elif value.form == TABLE:
            found = read_key(sim, value.key, job)
            index = find_key(value.keys, value.count, found)
            if index < 0 and value.otherwise == NULL:
                fail_in(sim, NO_MATCH, node, found, value)
            value = value.branches[index] if index >= 0 else value.otherwise
        elif value.form == STEPS:
            found = others_at(value.node if value.node != NULL else node, value.counts, job)
            index = count_up_to(value.keys, value.count, found) - 1
            if index < 0 and value.otherwise == NULL:
                fail_in(sim, NO_MATCH, node, found, value)
            value = value.branches[index] if index >= 0 else value.otherwise
        elif value.form == CYCLE:
            index = value.turn
            value.turn = (index + 1) % value.count
            value = value.branches[index]
        elif value.form == WEIGHED:
            value = pick_by_weight(sim, value, node, job)
        else:
            value = least_loaded(sim, value)
    return value


cdef int64_t others_at(Node* node, Count counts, Job* job) noexcept nogil:
    cdef bint here = job != NULL and job.node == node
    if counts == WAITING and not node.features & ALL_WAIT:
        return node.waiting
    return node.present - here


cdef void assign(Sim* sim, Assignment* assignment, Node* node, Job* job) noexcept nogil:
    """A value of nan, which is an empty cell of a trace, changes nothing."""
    cdef double found
    while assignment != NULL:
        found = evaluate(sim, assignment.value, node, job)
        if isnan(found):
            pass
        elif assignment.key.builtin == KIND:
            change_kind(sim, found, assignment.value, node, job)
        elif assignment.key.builtin == PRIORITY:
            if found <= HIGHEST_LABEL:
                fail_in(sim, NOT_A_NUMBER, node, found, assignment.value)
            job.priority = found
        else:
            attributes_of(job)[assignment.key.slot] = found
        assignment = assignment.next


cdef void change_kind(Sim* sim, double label, Value* origin, Node* node, Job* job) noexcept nogil:
    cdef int32_t index = find_key(sim.kind_labels, sim.kind_count, label)
    if index < 0:
        fail_in(sim, NOT_A_KIND, node, label, origin)
    if index != job.kind or node.features & MAKES_JOBS:
        job.kind, job.step = index, NULL
        assign(sim, sim.kinds[index].defaults, node, job)


cdef Node* next_step(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Step* step = sim.kinds[job.kind].route if job.step == NULL else job.step.next
    if step == NULL:
        fail(sim, ROUTE_ENDED, node, sim.kinds[job.kind].label)
    job.step = step
    return step.node
