# Runs that have no fixed end: when is it certain that no job will move again?

cdef enum:
    QUIET_CYCLES = 20
    QUIET_REPAIRS = 100
    QUIET_FIRINGS = 100000


cdef bint is_over(Sim* sim, uint64_t edge) noexcept nogil:
    """Whether no job will move again. Those that are left count as stuck once every timetable has
    come round many times, and every failed unit has had time to be repaired, with no move."""
    cdef Run* run = &sim.run
    cdef int32_t i
    if run.events > run.max_events:
        for i in range(sim.node_count):
            if sim.nodes[i].has_endless_restarts:
                abort_run(sim, NEVER_FITS, sim.nodes[i], 0)
        abort_run(sim, TOO_MANY_EVENTS, fullest_node(sim), run.max_events)
    if not is_at_rest(sim) or rules_may_move_jobs(sim):
        return False
    if edge >= bits_of(INFINITY):
        return True
    if sim.wip.value == 0 and sim.refused == 0 and not jobs_may_come(sim):
        return True
    cdef double quiet = QUIET_CYCLES * run.cycle
    quiet += (QUIET_REPAIRS + run.repairable) * sim.longest_repair
    return from_bits(edge) > max(run.last_move, run.last_edge) + quiet


cdef bint rules_may_move_jobs(Sim* sim) noexcept nogil:
    """Whether a rule still to fire may make jobs, or free some that wait for a condition."""
    if sim.timed_makers:
        return True
    if sim.timed_rules == 0 or sim.run.idle_firings >= QUIET_FIRINGS:
        return False
    return conditions_hold_jobs(sim) or jobs_may_come(sim)


cdef inline void run_allowed_events(Sim* sim) noexcept nogil:
    """Stop just past `max_events`, so that the outcome does not depend on the budget. Beyond
    it, events go one at a time until the instant is over and the limit is looked at."""
    cdef int64_t held_back = 0
    if sim.run.ending != UNTIL_HORIZON:
        held_back = max(sim.budget - 1 - max(sim.run.max_events - sim.run.events, 0), 0)
    sim.budget -= held_back
    run_events(sim)
    sim.budget += held_back


cdef void fix_horizon(Sim* sim) noexcept nogil:
    """End the run at its last move. If the clock has gone past that, the run is repeated."""
    cdef Run* run = &sim.run
    cdef double end = max(run.last_move, run.latest_stop)
    cdef int64_t noted
    if run.ending == UNTIL_GOAL:
        abort_run(sim, GOAL_MISSED, run.counter, run.counter.completed if sim.warm else 0)
    if end < sim.now:
        noted = sim.log.notes.size
        start_run(sim, sim.seed)
        sim.log.muted, sim.log.notes.size = True, noted
    run.ending, run.horizon, run.is_at_rest = UNTIL_HORIZON, end, True


cdef void run_replications(Sim* sim) noexcept nogil:
    """Fill the rows that are left, while the budget lasts."""
    while sim.rows.filled < sim.rows.count and sim.budget > 0:
        if not sim.run.started:
            start_replication(sim, sim.rows.first_seed + sim.rows.filled)
        if run_rounds(sim) if takes_blocks(sim) else run_on(sim):
            if not sim.warm:
                clear_figures(sim)
            log_unfinished(sim)
            record(sim)
            sim.run.started = False
