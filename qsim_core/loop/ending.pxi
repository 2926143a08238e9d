# Runs that have no fixed end: when is it certain that no job will move again?

cdef enum:
    QUIET_CYCLES = 20
    QUIET_REPAIRS = 100


cdef bint is_over(Sim* sim, uint64_t edge) noexcept nogil:
    """Jobs that are left count as stuck once every timetable has come round many times, and
    every failed unit has had time to be repaired, with nothing moving."""
    cdef Run* run = &sim.run
    if run.events > run.max_events:
        fail(sim, TOO_MANY_EVENTS, NULL, run.max_events)
    if not is_at_rest(sim):
        return False
    if edge >= bits_of(INFINITY) or (sim.wip.value == 0 and sim.refused == 0):
        return True
    cdef double quiet = QUIET_CYCLES * run.cycle
    quiet += (QUIET_REPAIRS + run.repairable) * sim.longest_repair
    return from_bits(edge) > max(run.last_move, run.last_edge) + quiet


cdef inline void run_allowed_events(Sim* sim) noexcept nogil:
    """Stop just past `max_events`, so that the outcome does not depend on the budget."""
    cdef int64_t held_back = 0
    if sim.run.ending != AT_HORIZON:
        held_back = max(sim.budget - 1 - (sim.run.max_events - sim.run.events), 0)
    sim.budget -= held_back
    run_events(sim)
    sim.budget += held_back


cdef void fix_horizon(Sim* sim) noexcept nogil:
    """If the clock has looked beyond the last movement, the run is repeated up to there."""
    cdef Run* run = &sim.run
    cdef double end = max(run.last_move, run.latest_stop)
    if run.ending == AT_GOAL:
        fail(sim, GOAL_MISSED, run.counter, run.counter.completed if sim.warm else 0)
    if end < sim.now:
        start_run(sim, sim.seed)
        sim.log.muted = True
    run.ending, run.horizon = AT_HORIZON, end


cdef void run_replications(Sim* sim) noexcept nogil:
    """Fill the rows that are left, while the budget lasts."""
    while sim.rows.filled < sim.rows.count and sim.budget > 0:
        if not sim.run.started:
            start_run(sim, sim.rows.first_seed + sim.rows.filled)
        if run_on(sim):
            if not sim.warm:
                clear_figures(sim)
            log_unfinished(sim)
            record(sim)
            sim.run.started = False
