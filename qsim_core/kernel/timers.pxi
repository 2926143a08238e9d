# Timers, the order of events within an instant, and the guards against time standing still.

from qsim_core.calendar cimport (
    PRIORITY_SHIFT, UNSET, Heap, Timer, heap_acquire, heap_cancel, heap_clear, heap_close,
    heap_look_ahead, heap_open, heap_play, heap_release, heap_replay, heap_set, heap_time,
)

cdef extern from *:
    const double GRAIN "0x1p-46"  # a span below this share of the clock has under 128 steps of it

# Events wait in three calendars, and those of one instant happen in this order. An edge is a
# change of what may work: a shift, a failure or a repair. Edges and arrivals are few, so their
# heaps stay shallow however much work is under way.
cdef enum Calendar:
    EDGES
    WORK_ENDS
    ARRIVALS
    CALENDAR_COUNT

# Within one calendar and instant, events come in the order of their phases. Earliest are the edges
# of timetable variables. Late are the settling that follows the edges, and the ends of patience.
cdef enum Phase:
    EARLIEST = -1
    EARLY
    LATE

# A timer keeps its handler in `owner`. The commonest event has no handler, but is inlined.
cdef enum TimerKind:
    SERVICE_ENDS
    HAS_HANDLER

ctypedef void (*Handler)(Sim* sim, void* target, int32_t timer) noexcept nogil

cdef enum:
    STEPS_AT_ONE_INSTANT = 2000000


cdef inline double in_units(const Sim* sim, double ticks) noexcept nogil:
    return ticks * sim.tick_numerator / sim.tick_denominator


cdef inline int64_t next_sequence(Sim* sim) noexcept nogil:
    """A number that rises through a run, to break ties by what came first."""
    sim.sequence += 1
    return sim.sequence


cdef inline Heap* heap_of(Sim* sim, Calendar calendar) noexcept nogil:
    return &sim.calendars[<int>calendar]


cdef inline int32_t new_timer(
    Sim* sim, Calendar calendar, Handler handler, void* target
) noexcept nogil:
    cdef int32_t timer = heap_acquire(heap_of(sim, calendar), HAS_HANDLER, target)
    need_memory(sim, timer >= 0)
    heap_of(sim, calendar).timers[timer].owner = <void*>handler
    return timer


cdef inline void set_timer(
    Sim* sim, Calendar calendar, int32_t timer, double time, Phase phase
) noexcept nogil:
    cdef uint64_t order = next_sequence(sim)
    order += (<uint64_t>(phase + (calendar == EDGES)) << PRIORITY_SHIFT)
    heap_set(heap_of(sim, calendar), timer, bits_of(time), order)
    if calendar == EDGES:
        sim.barrier = min(sim.barrier, bits_of(time))


cdef void set_work_timer(Sim* sim, int32_t timer, double time, Phase phase) noexcept nogil:
    set_timer(sim, WORK_ENDS, timer, time, phase)


cdef void set_edge_timer(Sim* sim, int32_t timer, double time, Phase phase) noexcept nogil:
    set_timer(sim, EDGES, timer, time, phase)


cdef void cancel(Sim* sim, Calendar calendar, int32_t timer) noexcept nogil:
    heap_cancel(heap_of(sim, calendar), timer)


cdef inline bint is_set(Sim* sim, Calendar calendar, int32_t timer) noexcept nogil:
    return heap_time(heap_of(sim, calendar), timer) < UNSET


cdef inline double time_of(Sim* sim, Calendar calendar, int32_t timer) noexcept nogil:
    """nan if the timer is not set."""
    return from_bits(heap_time(heap_of(sim, calendar), timer))


cdef inline double after(Sim* sim, double span, Node* node, Value* origin) noexcept nogil:
    """The time `span` from now. `origin` is the value that gave it, or NULL."""
    if rarely(not span > sim.grain):
        return after_tiny_span(sim, span, node, origin)
    return sim.now + span


cdef double after_tiny_span(Sim* sim, double span, Node* node, Value* origin) noexcept nogil:
    """Spans that the clock rounds coarsely are counted, to report a clock that is too coarse."""
    cdef double time = sim.now + span
    node.rounded_spans += 0 < span < sim.now * GRAIN and time - sim.now != span
    return time if time > sim.now else no_time_passes(sim, span, node, origin)


cdef double no_time_passes(Sim* sim, double span, Node* node, Value* origin) noexcept nogil:
    if not span >= 0:
        abort_at(sim, NOT_A_TIME, node, span, origin)
    if span > 0 and origin != NULL and (origin.form == CONSTANT or sim.plain_clock):
        abort_at(sim, LOST_TO_ROUNDING, node, span, origin)
    if node.has_finite_supply:
        sim.still_steps = 0
    stand_still(sim, node)
    return sim.now


cdef inline void stand_still(Sim* sim, Node* node) noexcept nogil:
    """Count a step that takes no time, and stop an endless loop of them. The bound lets every
    job pass every node many times."""
    if sim.still_since != sim.now:
        sim.still_since, sim.still_steps = sim.now, 0
    sim.still_steps += 1
    if rarely(sim.still_steps > STEPS_AT_ONE_INSTANT):
        if sim.still_steps > STEPS_AT_ONE_INSTANT + sim.jobs.made * (4.0 * sim.node_count + 20):
            abort_run(sim, STANDSTILL, node, 0)
