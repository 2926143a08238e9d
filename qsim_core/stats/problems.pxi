# The problems that a run reports beside its figures. Each is counted by the node that shows it.

cpdef enum ProblemKind:
    PROBLEM_OVERLOAD  # a source loses jobs, or a station is saturated; last, jobs are unfinished
    PROBLEM_CLOCK     # it is too coarse for the node's times
    PROBLEM_RESTARTS  # of work that can never be done
    PROBLEM_STUCK     # jobs wait for a condition that nothing can change

PROBLEMS = member_names("ProblemKind", "problem_")

cdef enum:
    UNFINISHED_ONE_IN = 10


cdef inline void count_problem(Sim* sim, ProblemKind kind, int32_t column) noexcept nogil:
    sim.rows.troubled[<int64_t>kind * (sim.node_count + 1) + column] += 1


cdef void note_problems(Sim* sim) noexcept nogil:
    cdef Node* node
    cdef int32_t i
    for i in range(sim.node_count):
        node = sim.nodes[i]
        if node.type.is_overloaded != NULL and node.type.is_overloaded(sim, node):
            count_problem(sim, PROBLEM_OVERLOAD, i)
        # Nine spans in ten are tiny once their mean is some 30 steps of the clock.
        if node.rounded_spans and node.rounded_spans >= 0.9 * (node.completed + node.present):
            count_problem(sim, PROBLEM_CLOCK, i)
        if node.has_endless_restarts:
            count_problem(sim, PROBLEM_RESTARTS, i)
    cdef Condition* condition = sim.conditions
    while condition != NULL:
        if is_stuck(sim, condition):
            count_problem(sim, PROBLEM_STUCK, condition.node.index)
        condition = condition.older
    if sim.has_sinks and is_unfinished(sim):
        count_problem(sim, PROBLEM_OVERLOAD, sim.node_count)
    if sim.refused or sim.requesting or sim.holds.made:  # a request lapses while no unit is up
        find_deadlocks(sim)


cdef bint is_unfinished(Sim* sim) noexcept nogil:
    """Whether over a tenth of the jobs that entered in this window are still inside."""
    cdef PoolWalk walk = walk_over(&sim.jobs)
    cdef int64_t inside = 0
    cdef Job* job
    if sim.wip.value * UNFINISHED_ONE_IN <= sim.entered:
        return False
    if takes_blocks(sim) and not sim.blocks.has_jobs:
        inside = count_new_inside(sim)
    job = <Job*>next_item(&walk)
    while job != NULL:
        inside += job.window == sim.window
        job = <Job*>next_item(&walk)
    return inside * UNFINISHED_ONE_IN > sim.entered
